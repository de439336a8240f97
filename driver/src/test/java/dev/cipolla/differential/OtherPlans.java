package dev.cipolla.differential;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Asks the plain database a generated query again, in ways that change its plan and not its
 * meaning. Where it has several answers, any that it really gives is right.
 */
final class OtherPlans {
  private static final Pattern TABLE = Pattern.compile("(FROM|JOIN) t\\d( r\\d+)?");
  private static final Pattern COMMON_TABLE =
      Pattern.compile("WITH w AS \\((.*)\\) (SELECT v, COUNT.*)");
  private static final Pattern CONSTANT_REPLACE =
      Pattern.compile("REPLACE\\('[^']*', '[^']*', '[^']*'\\)");
  private static final String WITHOUT_HASH_JOINS = "SET optimizer_switch = 'block_nested_loop=off'";
  private static final String WITHOUT_SEMIJOINS = "SET optimizer_switch = 'semijoin=off'";

  private final Twins twins;
  private final RandomSchema schema;

  OtherPlans(Twins twins, RandomSchema schema) {
    this.twins = twins;
    this.schema = schema;
  }

  /** Whether the plain database has a plan under which it gives the driver's rows. */
  boolean giveDriversAnswer(Probe query) throws SQLException {
    Outcome driver = Outcome.of(twins.encrypted(), query);
    Outcome usual = Outcome.of(twins.plain(), query);
    if (driver.error() != null
        || usual.error() != null
        || !driver.lines().get(0).equals(usual.lines().get(0))) {
      return false;
    }
    // This connection's parameters are written into the text, whatever the twins' URL says.
    try (Connection other = twins.anotherPlain()) {
      schema.setup.stream().filter(sql -> sql.startsWith("SET ")).forEach(sql -> run(other, sql));
      for (Connection plain : List.of(twins.plain(), other)) {
        if (gives(plain, query, rows(driver))) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean gives(Connection plain, Probe query, List<String> wanted) {
    Set<String> spellings = spellings(plain, query.sql());
    try {
      for (String settings :
          List.of("SET optimizer_switch = DEFAULT", WITHOUT_HASH_JOINS, WITHOUT_SEMIJOINS)) {
        run(plain, settings);
        for (String sql : spellings) {
          Outcome outcome = ask(plain, sql, query);
          if (outcome.error() == null && rows(outcome).equals(wanted)) {
            return true;
          }
        }
      }
      return false;
    } finally {
      run(plain, "SET optimizer_switch = DEFAULT");
    }
  }

  private Set<String> spellings(Connection plain, String sql) {
    Set<String> all = new LinkedHashSet<>(List.of(sql));
    List<UnaryOperator<String>> rewrites =
        List.of(
            this::withoutIndexes,
            text -> withConstantsComputed(plain, text),
            text -> text.replaceFirst("^SELECT (DISTINCT )?", "$0SQL_BIG_RESULT "),
            text -> text.replaceFirst("^SELECT (DISTINCT )?", "$0SQL_BUFFER_RESULT "));
    rewrites.forEach(rewrite -> all.addAll(all.stream().map(rewrite).toList()));
    return all;
  }

  private String withoutIndexes(String sql) {
    String written = sql.replaceAll("(FROM|JOIN) v\\b(?= r\\d)", "$1 (" + RandomSchema.VIEW + ")");
    return TABLE.matcher(written).replaceAll("$0 USE INDEX ()");
  }

  /** MySQL gives REPLACE of constants too short a type, which cuts it in a UNION. */
  private static String withConstantsComputed(Connection plain, String sql) {
    return CONSTANT_REPLACE
        .matcher(sql)
        .replaceAll(
            call -> Matcher.quoteReplacement(run(plain, "SELECT " + call.group()).lines().get(1)));
  }

  /** A common table is stored first, since MySQL can misread an EXCEPT or INTERSECT in one. */
  private static Outcome ask(Connection plain, String sql, Probe query) {
    Matcher with = COMMON_TABLE.matcher(sql);
    if (!with.matches()) {
      return Outcome.of(plain, new Probe(sql, query.parameters(), query.ordered(), query.loose()));
    }
    Outcome.of(
        plain,
        new Probe("CREATE TEMPORARY TABLE w " + with.group(1), query.parameters(), false, false));
    Outcome outcome =
        Outcome.of(plain, new Probe(with.group(2), List.of(), query.ordered(), query.loose()));
    run(plain, "DROP TEMPORARY TABLE IF EXISTS w");
    return outcome;
  }

  /** Without the labels, which repeat the text of a rewritten expression. */
  private static List<String> rows(Outcome outcome) {
    return outcome.lines().subList(1, outcome.lines().size());
  }

  private static Outcome run(Connection plain, String sql) {
    return Outcome.of(plain, Probe.of(sql));
  }
}
