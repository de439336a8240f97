package dev.cipolla.differential;

import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cipolla.testkit.MySqlServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The statements of the MySQL suites that have no one right answer on MariaDB. A test that meets
 * one goes on without it, and is reported as skipped if the rest passes.
 */
public final class MariaDbGaps implements AfterEachCallback {
  private static final ThreadLocal<List<String>> LEFT_OUT = ThreadLocal.withInitial(ArrayList::new);

  private static final Set<Integer> NO_SUCH_SYNTAX_OR_FUNCTION = Set.of(1064, 1305);

  /**
   * MariaDB 10 drops DISTINCT in a ROLLUP's total, mixes up the sorts of several windows, and in a
   * window counts the NULLs of an outer join.
   */
  private static final Pattern SERVER_FAULTS =
      Pattern.compile(
          "(?s).*\\(DISTINCT .* WITH ROLLUP.*|.*OVER \\(PARTITION BY .*OVER \\(ORDER BY .*|.*COUNT\\([^)]+\\) OVER .*(LEFT|RIGHT) JOIN .*");

  /** MySQL rejects these. MariaDB has no ONLY_FULL_GROUP_BY by default, and takes any row. */
  private static final Set<String> ANY_ROW =
      Set.of(
          "SELECT name, COUNT(*) FROM emp",
          "SELECT name FROM emp GROUP BY dept",
          "SELECT mail, name FROM e GROUP BY mail",
          "SELECT DISTINCT name FROM e ORDER BY pay",
          "SELECT DISTINCT dept FROM emp ORDER BY pay");

  /**
   * MariaDB converts these in ways of its own: ENUM and BIT as numbers, text as a TIME, and invalid
   * dates.
   */
  private static final Pattern OWN_CONVERSIONS =
      Pattern.compile("tag \\+ 0|(IFNULL|COALESCE)\\(.*flag|1999-02-31|24:00:00|MIN\\(at\\)");

  @Override
  public void afterEach(ExtensionContext context) {
    List<String> statements = LEFT_OUT.get();
    LEFT_OUT.remove();
    assumeTrue(
        statements.isEmpty() || context.getExecutionException().isPresent(),
        () -> "The rest passed, but MariaDB has no answer to some statements: " + statements);
  }

  /** True if the statement has no answer on MariaDB, which then marks the test. */
  static boolean leavesOut(Probe probe, Outcome plain) {
    return hasNoAnswer(probe, plain) && LEFT_OUT.get().add(probe.sql());
  }

  /** Reports the test as skipped if its statement has no answer on MariaDB. */
  public static void assumeAnswer(Probe probe, Outcome plain) {
    assumeFalse(
        hasNoAnswer(probe, plain),
        () -> "MariaDB has no answer to some statements: " + List.of(probe.sql()));
  }

  static boolean mayRefuse(Probe probe) {
    return MySqlServer.isMariaDb() && OWN_CONVERSIONS.matcher(probe.sql()).find();
  }

  /** True where the driver is not run at all. */
  static boolean hasNoAnswer(Probe probe, Outcome plain) {
    return MySqlServer.isMariaDb()
        && (plain.error() == null
            ? ANY_ROW.contains(probe.sql()) || SERVER_FAULTS.matcher(probe.sql()).matches()
            : NO_SUCH_SYNTAX_OR_FUNCTION.contains(plain.error().getErrorCode()));
  }
}
