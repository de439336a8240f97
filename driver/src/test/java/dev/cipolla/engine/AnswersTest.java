package dev.cipolla.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The policy decides where work is done, and never the answer. */
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class AnswersTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''|''",
        "eq|&useServerPrepStmts=true",
        "eq, order|''",
        "order|&useAffectedRows=true"
      })
  void queriesAndWritesGiveThePlainAnswers(String onions, String options) throws SQLException {
    List<String> failures = new ArrayList<>();
    try (Twins twins = Company.open(onions, options)) {
      for (String query : Company.statements("queries.sql")) {
        attempt(failures, query, () -> twins.run(query));
      }
      for (String write : Company.statements("writes.sql")) {
        twins.run("START TRANSACTION");
        attempt(
            failures,
            write,
            () -> {
              twins.run(write);
              Stream.of("dept", "emp", "note", "stock", "log", "visit")
                  .filter(write::contains)
                  .forEach(table -> twins.same("SELECT * FROM " + table));
            });
        twins.run("ROLLBACK");
      }
    }
    assertEquals("", String.join("\n", failures));
  }

  private static void attempt(List<String> failures, String sql, Runnable check) {
    try {
      check.run();
    } catch (AssertionError | RuntimeException e) {
      failures.add(
          (String.valueOf(e.getMessage()).startsWith(sql) ? "" : sql + ": ")
              + (e instanceof AssertionError ? e.getMessage() : e + " at " + e.getStackTrace()[0]));
    }
  }
}
