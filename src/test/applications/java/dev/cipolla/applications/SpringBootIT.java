package dev.cipolla.applications;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariDataSource;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.DataAccessException;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;

/** Spring Boot with HikariCP, Flyway at start-up, and Spring Data on a validated schema. */
class SpringBootIT {
  @EnableAutoConfiguration
  @EnableJpaRepositories(considerNestedRepositories = true)
  static class Shop {}

  interface Customers extends JpaRepository<Customer, Long> {
    Optional<Customer> findByEmail(String email);

    List<Customer> findByNameStartingWithIgnoreCase(String start);

    Page<Customer> findByBornBetweenAndActiveTrue(LocalDate from, LocalDate to, Pageable page);

    boolean existsByToken(UUID token);

    long countByTierIn(List<Customer.Tier> tiers);

    @Query(
        "select c.name from Customer c join c.purchases p group by c.name having sum(p.amount) > ?1 order by c.name")
    List<String> spendingMoreThan(BigDecimal amount);
  }

  @Test
  void runsUnchanged() throws Exception {
    assertThat(Deployment.compare(SpringBootIT::shop))
        .contains("[Ada Marker]", "DataIntegrityViolationException");
  }

  private static void shop(Deployment deployment, List<Object> log) {
    SpringApplicationBuilder application =
        new SpringApplicationBuilder(Shop.class)
            .properties(
                Map.of(
                    "spring.datasource.url",
                    deployment.url(),
                    "spring.datasource.driver-class-name",
                    deployment.driver(),
                    "spring.jpa.hibernate.ddl-auto",
                    "validate",
                    "spring.liquibase.enabled",
                    "false",
                    "spring.main.banner-mode",
                    "off",
                    "logging.level.root",
                    "error"));
    try (ConfigurableApplicationContext context = application.run()) {
      assertThat(context.getBean(DataSource.class)).isInstanceOf(HikariDataSource.class);
      Customers customers = context.getBean(Customers.class);
      customers.saveAll(
          List.of(
              Customer.of("Ada", 1985, "10.50", "99.99"),
              Customer.of("Émile", 1979, "5"),
              Customer.of("Bo", 2001)));
      Customer ada = customers.findByEmail("ADA@marker.example").orElseThrow();
      ada.tier = Customer.Tier.GOLD;
      log.add(customers.save(ada));
      log.add(
          catchThrowableOfType(DataAccessException.class, () -> customers.save(ada))
              .getClass()
              .getSimpleName());
      log.add(
          catchThrowableOfType(
                  DataAccessException.class, () -> customers.save(Customer.of("Bo", 1950)))
              .getClass()
              .getSimpleName());
      log.add(customers.findByNameStartingWithIgnoreCase("em"));
      Page<Customer> page =
          customers.findByBornBetweenAndActiveTrue(
              LocalDate.of(1970, 1, 1),
              LocalDate.of(2000, 1, 1),
              PageRequest.of(1, 1, Sort.by("name").descending()));
      log.add(page.getContent() + " of " + page.getTotalElements());
      log.add(customers.existsByToken(ada.token));
      log.add(customers.countByTierIn(List.of(Customer.Tier.BASIC)));
      log.add(customers.spendingMoreThan(BigDecimal.TEN));
      customers.deleteById(ada.id);
      log.add(customers.findAll(Sort.by("seen")));
    }
  }
}
