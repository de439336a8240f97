package dev.cipolla.ddl;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.differential.Outcome;
import dev.cipolla.differential.Probe;
import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.MySqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * Runs a script on a plain and an encrypted database. Statements end with ";" at the end of a line.
 * One marked "error:" must fail alike on both, and one marked "refused:" goes to the encrypted side
 * alone. "mysql:" and "mariadb:" keep one to that server. On MariaDB a definition may fail with
 * another code.
 */
final class Lines {
  private Lines() {}

  static void onMySql(String policy, String secrets, String script) throws SQLException {
    try (Twins twins =
        new Twins(policy, "", secrets.isEmpty() ? List.of() : List.of(secrets.split(", ")))) {
      run(twins.plain(), twins.encrypted(), script, true);
    }
  }

  static void run(Connection plain, Connection encrypted, String script, boolean sameCodes) {
    StringBuilder faults = new StringBuilder();
    boolean mariaDb = MySqlServer.isMariaDb();
    for (String marked : script.split(";\n")) {
      if (marked.startsWith(mariaDb ? "mysql: " : "mariadb: ")) {
        continue;
      }
      String line = marked.replaceFirst("^(mysql|mariadb): ", "");
      Probe probe = Probe.of(line.replaceFirst("^(error|refused): ", ""));
      String fault;
      if (line.startsWith("refused: ")) {
        Outcome outcome = Outcome.of(encrypted, probe);
        fault = outcome.isRefusal() ? "" : "\n  not refused: " + outcome;
      } else {
        Outcome expected = Outcome.of(plain, probe);
        Outcome actual = Outcome.of(encrypted, probe);
        boolean bothFail =
            expected.error() != null && actual.error() != null && !actual.isRefusal();
        boolean anyCode =
            !sameCodes || (mariaDb && probe.sql().matches("(?s)(CREATE|ALTER|DROP) .*"));
        fault = bothFail && anyCode ? "" : actual.differenceFrom(expected);
        fault +=
            (expected.error() != null) == line.startsWith("error: ")
                ? ""
                : "\n  plain gave " + expected;
      }
      faults.append(fault.isEmpty() ? "" : "\n" + line + fault);
    }
    assertTrue(faults.isEmpty(), faults::toString);
  }
}
