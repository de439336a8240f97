package dev.cipolla.applications;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import jakarta.persistence.LockModeType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.hibernate.ScrollMode;
import org.hibernate.ScrollableResults;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.hibernate.exception.ConstraintViolationException;
import org.hibernate.tool.schema.spi.SchemaManagementException;
import org.junit.jupiter.api.Test;

/** Hibernate makes the schema itself, validates it, and finds nothing to update. */
class HibernateIT {
  @Test
  void runsUnchanged() throws Exception {
    assertThat(Deployment.compare(HibernateIT::shop))
        .anyMatch(line -> line.contains("missing column [born]"));
  }

  private static void shop(Deployment deployment, List<Object> log) {
    try (SessionFactory factory = open(deployment, "create-only")) {
      factory.inTransaction(
          session ->
              List.of(
                      Customer.of("Ada", 1985, "10.50", "99.99"),
                      Customer.of("Émile", 1979, "5"),
                      Customer.of("Bo", 2001))
                  .forEach(session::persist));
      factory.getSchemaManager().validateMappedObjects();
      factory.inTransaction(session -> read(session, log));
      factory.inTransaction(session -> write(session, log));
      log.add(
          catchThrowableOfType(
                  ConstraintViolationException.class,
                  () -> factory.inTransaction(session -> session.persist(Customer.of("ADA", 1950))))
              .getErrorCode());
      factory.inTransaction(
          session ->
              session
                  .createNativeMutationQuery("ALTER TABLE customer DROP COLUMN born")
                  .executeUpdate());
      log.add(
          catchThrowableOfType(
                  SchemaManagementException.class,
                  factory.getSchemaManager()::validateMappedObjects)
              .getMessage());
    }
    try (SessionFactory factory = open(deployment, "update")) {
      factory.getSchemaManager().validateMappedObjects();
      factory.inTransaction(
          session ->
              log.add(session.createQuery("from Customer order by id", Customer.class).list()));
    }
  }

  private static void read(Session session, List<Object> log) {
    for (Customer customer :
        session
            .createQuery(
                "from Customer c left join fetch c.purchases order by c.born", Customer.class)
            .list()) {
      log.add(customer + " " + customer.purchases);
    }
    for (String query :
        List.of(
            "select c.tier, count(*), avg(p.amount), max(c.born) from Customer c join c.purchases p group by c.tier",
            "select upper(c.name), year(c.born), size(c.purchases) from Customer c where c.active order by 2 desc",
            "select p.item, p.amount * 2 from Purchase p where p.item like '%10.5%' or p.amount < 6 order by p.amount",
            "select c.name, c.seen from Customer c where exists (from Purchase p where p.customer = c and p.amount > 50)")) {
      log.add(Arrays.deepToString(session.createQuery(query, Object[].class).list().toArray()));
    }
    log.add(
        Arrays.deepToString(
            session
                .createNativeQuery(
                    "SELECT name, born, active, seen FROM customer ORDER BY name", Object[].class)
                .setFirstResult(1)
                .setMaxResults(2)
                .list()
                .toArray()));
    try (ScrollableResults<String> names =
        session
            .createQuery("select name from Customer order by name", String.class)
            .scroll(ScrollMode.SCROLL_INSENSITIVE)) {
      log.add(names.last() + names.get() + names.previous() + names.get());
    }
  }

  private static void write(Session session, List<Object> log) {
    Customer locked = session.find(Customer.class, 1L, LockModeType.PESSIMISTIC_WRITE);
    locked.purchases.remove(0);
    session
        .createQuery("from Customer", Customer.class)
        .list()
        .forEach(customer -> customer.notes += "!");
    session.flush();
    log.add(
        session
            .createMutationQuery("update Purchase set amount = amount * 1.1 where amount > :least")
            .setParameter("least", BigDecimal.TEN)
            .executeUpdate());
    log.add(
        session
            .createMutationQuery("delete Customer where born > :day")
            .setParameter("day", LocalDate.of(2000, 1, 1))
            .executeUpdate());
    log.add(
        session.createQuery("select sum(amount) from Purchase", BigDecimal.class).uniqueResult());
  }

  private static SessionFactory open(Deployment deployment, String schemaAction) {
    return new Configuration()
        .addAnnotatedClass(Customer.class)
        .addAnnotatedClass(Purchase.class)
        .setProperty("hibernate.connection.url", deployment.url())
        .setProperty("hibernate.connection.driver_class", deployment.driver())
        .setProperty("hibernate.jdbc.batch_size", "10")
        .setProperty("hibernate.hbm2ddl.auto", schemaAction)
        .setProperty("hibernate.hbm2ddl.halt_on_error", "true")
        .setProperty("hibernate.schema_update.unique_constraint_strategy", "SKIP")
        .buildSessionFactory();
  }
}
