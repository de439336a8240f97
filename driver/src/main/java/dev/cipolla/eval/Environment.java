package dev.cipolla.eval;

import dev.cipolla.sql.Syntax;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The session settings that plans depend on. It is part of a plan's cache key.
 *
 * @param modes the words of sql_mode, and one for each other switch that is not as usual
 * @param collation the connection's, which text constants have
 * @param divisionScale MySQL's div_precision_increment
 * @param variables further settings that single functions depend on, by their names
 */
public record Environment(
    Syntax syntax,
    Set<String> modes,
    String collation,
    int divisionScale,
    long groupConcatLimit,
    int weekMode,
    Limits limits,
    Map<String, String> variables) {
  /** The mode under sql_auto_is_null. */
  public static final String AUTO_IS_NULL = "SQL_AUTO_IS_NULL";

  /** The mode without windowing_use_high_precision. */
  public static final String ROUGH_WINDOWS = "WINDOWING_USE_LOW_PRECISION";

  /** The mode under an unusual default_collation_for_utf8mb4. */
  public static final String OTHER_UTF8MB4 = "DEFAULT_COLLATION_FOR_UTF8MB4";

  /**
   * The mode in which the server reads or sends text in another character set than the client's.
   */
  public static final String RECODED = "RECODED_TEXT";

  /** The mode in which NULL for a TIMESTAMP NOT NULL means the current time. */
  public static final String NULL_IS_NOW = "NULL_IS_NOW";

  /** The mode under MariaDB's default_regex_flags. */
  public static final String REGEX_FLAGS = "DEFAULT_REGEX_FLAGS";

  /** The mode without MariaDB's check_constraint_checks. */
  public static final String NO_CHECKS = "NO_CHECK_CONSTRAINT_CHECKS";

  /**
   * The mode in which the server prepares statements, and types their parameters by their places.
   */
  public static final String SERVER_PREPARES = "SERVER_PREPARES";

  /**
   * The limits that change results.
   *
   * @param rounds how often a recursive query may repeat
   * @param cutsRecursion whether it then ends, and does not fail
   * @param sortBytes how much of a string ORDER BY looks at
   * @param packetBytes the longest string that a function may give
   */
  public record Limits(long rounds, boolean cutsRecursion, long sortBytes, long packetBytes) {
    public static final Limits USUAL = new Limits(1000, false, 1024, 64 << 20);
  }

  /** With the usual week mode and limits. */
  public Environment(
      Syntax syntax,
      Set<String> modes,
      String collation,
      int divisionScale,
      long groupConcatLimit) {
    this(syntax, modes, collation, divisionScale, groupConcatLimit, 0, Limits.USUAL, Map.of());
  }

  public Environment with(String mode) {
    Set<String> more = new HashSet<>(modes);
    more.add(mode);
    return new Environment(
        syntax,
        Set.copyOf(more),
        collation,
        divisionScale,
        groupConcatLimit,
        weekMode,
        limits,
        variables);
  }
}
