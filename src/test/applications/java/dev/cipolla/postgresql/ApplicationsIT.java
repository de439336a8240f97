package dev.cipolla.postgresql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cipolla.applications.Deployment;
import jakarta.persistence.LockModeType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.flywaydb.core.Flyway;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.jdbc.core.JdbcTemplate;

/** Spring Boot, Hibernate and Flyway on PostgreSQL, with its own types. */
class ApplicationsIT {
  private static final String POLICY = "/postgresql/policy.yaml";

  @EnableAutoConfiguration
  @EnableJpaRepositories(considerNestedRepositories = true)
  static class Club {}

  interface Members extends JpaRepository<Member, Long> {
    Member findByToken(UUID token);

    List<Member> findByNameStartingWithIgnoreCase(String start);

    Page<Member> findBySeenAfterAndActiveTrue(Instant since, Pageable page);
  }

  @Test
  void springBootRunsUnchanged() throws Exception {
    assertThat(Deployment.compareOnPostgres(POLICY, ApplicationsIT::club))
        .contains("DataIntegrityViolationException", "ObjectOptimisticLockingFailureException");
  }

  private static void club(Deployment deployment, List<Object> log) {
    try (ConfigurableApplicationContext context =
        new SpringApplicationBuilder(Club.class)
            .properties(
                "spring.datasource.url=" + deployment.url(),
                "spring.datasource.driver-class-name=" + deployment.driver(),
                "spring.flyway.locations=classpath:postgresql",
                "spring.jpa.hibernate.ddl-auto=validate",
                "spring.liquibase.enabled=false",
                "spring.main.banner-mode=off",
                "logging.level.root=error")
            .run()) {
      Members members = context.getBean(Members.class);
      members.saveAll(List.of(Member.of("Ada", 30), Member.of("Emil", 20), Member.of("Bo", 10)));
      Member ada = members.findByToken(new UUID(30, 7));
      ada.fee = new BigDecimal("31.50");
      log.add(members.save(ada));
      for (Member clash : List.of(ada, Member.of("Bo", 11))) {
        log.add(catchThrowable(() -> members.save(clash)).getClass().getSimpleName());
      }
      log.add(members.findByNameStartingWithIgnoreCase("em"));
      Page<Member> page =
          members.findBySeenAfterAndActiveTrue(
              Instant.EPOCH, PageRequest.of(1, 1, Sort.by("name")));
      log.add(page.getContent() + " of " + page.getTotalElements());
      members.deleteById(ada.id);
      log.add(members.findAll(Sort.by("seen")));
    }
  }

  @Test
  void hibernateCreatesUpdatesAndValidatesItsSchema() throws Exception {
    assertThat(
            Deployment.compareOnPostgres(
                POLICY,
                (deployment, log) -> {
                  for (String action : List.of("create", "update", "create")) {
                    try (SessionFactory factory =
                        new Configuration()
                            .addAnnotatedClass(Member.class)
                            .setProperty("hibernate.connection.url", deployment.url())
                            .setProperty("hibernate.connection.driver_class", deployment.driver())
                            .setProperty("hibernate.hbm2ddl.auto", action)
                            .setProperty("hibernate.hbm2ddl.halt_on_error", "true")
                            .buildSessionFactory()) {
                      factory.getSchemaManager().validateMappedObjects();
                      factory.inTransaction(
                          session -> {
                            session.persist(Member.of(action, 4));
                            session
                                .createQuery("from Member", Member.class)
                                .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                                .list()
                                .forEach(member -> member.name += "!");
                            log.add(
                                session
                                    .createMutationQuery(
                                        "update Member set fee = fee * 1.1 where seen > :since")
                                    .setParameter("since", Instant.EPOCH)
                                    .executeUpdate());
                            log.add(
                                Arrays.deepToString(
                                    session
                                        .createQuery(
                                            "select upper(name), year(seen), avg(fee) from Member where active group by name, seen order by name",
                                            Object[].class)
                                        .list()
                                        .toArray()));
                          });
                    }
                  }
                }))
        .startsWith("1")
        .contains("2");
  }

  @Test
  void flywayMigratesAndCleans() throws Exception {
    assertThat(
            Deployment.compareOnPostgres(
                POLICY,
                (deployment, log) -> {
                  Flyway flyway =
                      Flyway.configure()
                          .driver(deployment.driver())
                          .dataSource(deployment.url(), null, null)
                          .locations("postgresql")
                          .cleanDisabled(false)
                          .load();
                  log.add(flyway.migrate().migrationsExecuted);
                  flyway.clean();
                  log.add(flyway.migrate().migrationsExecuted);
                  flyway.validate();
                  log.add(
                      new JdbcTemplate(flyway.getConfiguration().getDataSource())
                          .queryForList("SELECT * FROM income"));
                }))
        .containsExactly("2", "2", "[{active=true, total=2.50}]");
  }
}
