package dev.cipolla.eval;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.mysql.MySqlSemantics;
import dev.cipolla.sql.Syntax;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MySqlSemanticsTest {
  private static final String DEFAULT_MODES =
      "STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO";

  @ParameterizedTest
  @CsvSource({
    "operators, 0.1",
    "numbers, 0.1",
    "strings, 0.1",
    "dates, 0.1",
    "aggregates, 0.1",
    "writes, 0.1",
    "bounds, 0.2"
  })
  void computesAsTheServerDoes(String script, double refusedShare) throws SQLException {
    check(script, DEFAULT_MODES, 0, refusedShare);
  }

  @Test
  void adjustsWritesAsTheServerDoesWhenNotStrict() throws SQLException {
    check("writes", "NO_ENGINE_SUBSTITUTION", 0, 0.3);
  }

  @Test
  void agreesOnRandomExpressions() throws SQLException {
    check("random", DEFAULT_MODES, Integer.getInteger("draws", 700), 0.05);
  }

  @Test
  void refusesModesThatItDoesNotFollow() {
    Syntax syntax = new Syntax(Syntax.Flavor.MYSQL, 80_400, false, true, false);
    Environment environment =
        new Environment(syntax, Set.of("ALLOW_INVALID_DATES"), "utf8mb4_bin", 4, 1024);
    SQLException refusal =
        assertThrows(SQLException.class, () -> new MySqlSemantics(environment, name -> null));
    assertEquals(Errors.REFUSED, refusal.getSQLState());
  }

  private static void check(String script, String modes, int draws, double refusedShare)
      throws SQLException {
    try (TestDatabase database = MySqlServer.shared().createDatabase();
        Connection connection = database.connect()) {
      MySqlDifferential.open(connection, modes)
          .check(new Script("mysql/lists.txt", "mysql/" + script + ".txt"), draws, refusedShare);
    }
  }
}
