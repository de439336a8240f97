package dev.cipolla.applications;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Result;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.codegen.GenerationTool;
import org.jooq.impl.DSL;
import org.jooq.meta.jaxb.Configuration;
import org.jooq.meta.jaxb.Database;
import org.jooq.meta.jaxb.Generator;
import org.jooq.meta.jaxb.Logging;
import org.jooq.meta.jaxb.Target;
import org.jooq.meta.mysql.MySQLDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** jOOQ's code generator, and queries of its DSL. */
class JooqIT {
  private static final Table<?> CUSTOMER = DSL.table(DSL.name("customer"));
  private static final Table<?> PURCHASE = DSL.table(DSL.name("purchase"));
  private static final Field<Long> ID = DSL.field(DSL.name("customer", "id"), Long.class);
  private static final Field<String> NAME = DSL.field(DSL.name("customer", "name"), String.class);
  private static final Field<LocalDate> BORN =
      DSL.field(DSL.name("customer", "born"), LocalDate.class);
  private static final Field<Long> BUYER =
      DSL.field(DSL.name("purchase", "customer_id"), Long.class);
  private static final Field<String> ITEM = DSL.field(DSL.name("purchase", "item"), String.class);
  private static final Field<BigDecimal> AMOUNT =
      DSL.field(DSL.name("purchase", "amount"), BigDecimal.class);

  @Test
  void generatesTheSameCodeAndNestsRows(@TempDir Path folder) throws Exception {
    List<String> seen =
        Deployment.compare(
            (deployment, log) -> {
              FlywayIT.configure(deployment).load().migrate();
              try (Connection connection =
                  DriverManager.getConnection(deployment.url() + "&allowMultiQueries=true")) {
                log.add(generate(connection, folder.resolve(deployment.driver())));
                query(DSL.using(connection, SQLDialect.MYSQL), log);
              }
            });
    assertThat(seen.get(0))
        .contains("class CustomerRecord", "enum CustomerTier", "class TotalOf", "class Spending");
    assertThat(seen.get(2)).contains("Marker ink", "12.25");
  }

  private static String generate(Connection connection, Path folder) throws Exception {
    GenerationTool tool = new GenerationTool();
    tool.setConnection(connection);
    tool.run(
        new Configuration()
            .withLogging(Logging.ERROR)
            .withGenerator(
                new Generator()
                    .withDatabase(
                        new Database()
                            .withName(MySQLDatabase.class.getName())
                            .withInputSchema(connection.getCatalog())
                            .withOutputSchema("shop"))
                    .withTarget(
                        new Target().withPackageName("shop").withDirectory(folder.toString()))));
    StringBuilder code = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        code.append(Files.readString(file));
      }
    }
    // The server respells the SQL of a view and of a CHECK, and the driver keeps it as written.
    return code.toString()
        .replaceAll("(?s)TableOptions\\.view\\(\".*?\"\\), where", "TableOptions.view(), where")
        .replace("`", "");
  }

  private static void query(DSLContext sql, List<Object> log) {
    sql.insertInto(CUSTOMER, NAME, BORN).values("Al \"Marker\"", null).execute();
    log.add(
        sql.insertInto(PURCHASE, BUYER, ITEM, AMOUNT)
            .values(1L, "Marker ink", new BigDecimal("12.25"))
            .values(1L, null, BigDecimal.ONE)
            .execute());
    log.add(
        sql.select(
                NAME,
                DSL.row(ID, BORN).as("more"),
                DSL.multiset(DSL.select(ITEM, AMOUNT).from(PURCHASE).where(BUYER.eq(ID)))
                    .as("bought")
                    .convertFrom(rows -> rows.sortAsc(AMOUNT).formatCSV()))
            .from(CUSTOMER)
            .orderBy(NAME)
            .fetch()
            .map(Record::intoList));
    log.add(
        sql.select(
                NAME,
                DSL.multisetAgg(ITEM, AMOUNT)
                    .orderBy(AMOUNT)
                    .as("bought")
                    .convertFrom(Result::formatCSV))
            .from(CUSTOMER)
            .join(PURCHASE)
            .on(BUYER.eq(ID))
            .groupBy(NAME)
            .fetch()
            .map(Record::intoList));
    log.add(
        sql.select(ITEM, DSL.sum(AMOUNT).over(DSL.orderBy(AMOUNT)))
            .from(PURCHASE)
            .where(ITEM.containsIgnoreCase("marker"))
            .orderBy(AMOUNT.desc().nullsLast())
            .seek(BigDecimal.TEN)
            .limit(2)
            .fetch()
            .formatCSV());
  }
}
