package dev.cipolla.databases.oracle.eval;

import dev.cipolla.databases.oracle.OracleTypes;
import dev.cipolla.error.Errors;
import dev.cipolla.eval.Environment;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * The session's national language settings. An {@link Environment} has each among its modes, as in
 * {@code NLS_SORT=BINARY}.
 *
 * @param english whether months and days have their English names
 * @param point whether numbers have a decimal point, and commas between groups
 * @param h2 whether the server is H2 in its Oracle mode, which departs from Oracle here and there
 */
public record Nls(
    String dateFormat, String timestampFormat, boolean english, boolean point, boolean h2) {
  /** The mode that marks H2. */
  public static final String H2 = "H2";

  static Nls of(Environment environment) throws SQLException {
    if (environment.modes().contains(H2)) {
      String standard = "YYYY-MM-DD HH24:MI:SS";
      return new Nls(standard, standard + ".FF", true, true, true);
    }
    for (String name : List.of("NLS_SORT", "NLS_COMP")) {
      if (!setting(environment, name).equals("BINARY")) {
        throw Errors.refusal(
            "statements on protected tables under " + name + "=" + setting(environment, name),
            "Run ALTER SESSION SET " + name + " = BINARY on each new connection.");
      }
    }
    boolean gregorian = setting(environment, "NLS_CALENDAR").equalsIgnoreCase("GREGORIAN");
    if (!gregorian) {
      throw Errors.refusal(
          "statements on protected tables under this NLS_CALENDAR", "Set it to GREGORIAN.");
    }
    return new Nls(
        setting(environment, "NLS_DATE_FORMAT"),
        setting(environment, "NLS_TIMESTAMP_FORMAT"),
        Set.of("AMERICAN", "ENGLISH").contains(setting(environment, "NLS_DATE_LANGUAGE")),
        setting(environment, "NLS_NUMERIC_CHARACTERS").equals(".,"),
        false);
  }

  private static String setting(Environment environment, String name) {
    return environment.modes().stream()
        .filter(mode -> mode.startsWith(name + "="))
        .map(mode -> mode.substring(name.length() + 1))
        .findFirst()
        .orElse("");
  }

  void requirePoint() throws SQLException {
    if (!point) {
      throw Errors.refusal(
          "to convert between protected numbers and text under this NLS_NUMERIC_CHARACTERS",
          "Set it to '.,'.");
    }
  }

  String format(SqlType moment) {
    return OracleTypes.isTimestamp(moment) ? timestampFormat : dateFormat;
  }
}
