package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** PostgreSQL's errors, which have a state and no code. None holds a value. */
public final class PgErrors {
  private static final Map<String, List<Fault>> STATES =
      Map.ofEntries(
          state("21000", Fault.SUBQUERY_ROWS),
          state("22001", Fault.TOO_LONG),
          state("22003", Fault.OUT_OF_RANGE, Fault.OVERFLOW),
          state("22012", Fault.DIVISION_BY_ZERO),
          state("22P02", Fault.BAD_VALUE, Fault.BAD_DEFAULT),
          state("23502", Fault.NOT_NULL, Fault.NO_DEFAULT, Fault.NULL_IN_COLUMN),
          state("23505", Fault.DUPLICATE_KEY),
          state("23514", Fault.CHECK_VIOLATED),
          state("2BP01", Fault.COLUMN_IS_REFERENCED, Fault.COLUMN_IN_FOREIGN_KEY),
          state(
              "42601",
              Fault.SYNTAX,
              Fault.VALUE_COUNT,
              Fault.SET_COLUMN_COUNT,
              Fault.OPERAND_COLUMNS,
              Fault.NO_TABLES),
          state("42701", Fault.DUPLICATE_COLUMN, Fault.COLUMN_TWICE),
          state("42702", Fault.AMBIGUOUS_COLUMN),
          state(
              "42703",
              Fault.UNKNOWN_COLUMN,
              Fault.UNKNOWN_KEY_COLUMN,
              Fault.UNKNOWN_PARENT_COLUMN,
              Fault.UNKNOWN_CHECK_COLUMN,
              Fault.NOTHING_TO_DROP),
          state(
              "42704",
              Fault.UNKNOWN_WINDOW,
              Fault.UNKNOWN_KEY,
              Fault.UNKNOWN_CHECK,
              Fault.UNKNOWN_CONSTRAINT),
          state("42710", Fault.DUPLICATE_FOREIGN_KEY, Fault.DUPLICATE_CHECK),
          state("42712", Fault.DUPLICATE_ALIAS),
          state(
              "42803",
              Fault.MISPLACED_AGGREGATE,
              Fault.NOT_GROUPED,
              Fault.NOT_AGGREGATED,
              Fault.CANNOT_GROUP,
              Fault.BAD_GROUPING_ARGUMENT),
          state("42804", Fault.INCOMPATIBLE_FOREIGN_KEY),
          state("42809", Fault.NOT_A_TABLE),
          state("42830", Fault.FOREIGN_KEY_COLUMN_COUNT, Fault.NO_PARENT_KEY),
          state("428C9", Fault.GENERATED_COLUMN),
          state(
              "42P01",
              Fault.UNKNOWN_TABLE,
              Fault.UNKNOWN_QUALIFIER,
              Fault.UNKNOWN_TARGET,
              Fault.UNKNOWN_PARENT),
          state("42P07", Fault.TABLE_EXISTS, Fault.DUPLICATE_KEY_NAME),
          state("42P10", Fault.ORDER_NOT_SELECTED, Fault.COLUMN_LIST_COUNT),
          state("42P16", Fault.SECOND_PRIMARY_KEY),
          state("42P20", Fault.MISPLACED_WINDOW, Fault.DUPLICATE_WINDOW, Fault.BAD_RANGE_FRAME),
          state("44000", Fault.CHECK_OPTION),
          state("55P03", Fault.LOCK_TIMEOUT),
          state("57014", Fault.INTERRUPTED, Fault.TIME_LIMIT));

  private PgErrors() {}

  private static Map.Entry<String, List<Fault>> state(String state, Fault... faults) {
    return Map.entry(state, List.of(faults));
  }

  public static SQLException of(String state, String message) {
    return Fault.error(state, 0, "ERROR: " + message);
  }

  static SQLException outOfRange(SqlType type) {
    return of("22003", PgTypes.sql(type) + " out of range");
  }

  static SQLException divisionByZero() {
    return of("22012", "division by zero");
  }

  static SQLException invalid(SqlType type) {
    return of(
        PgTypes.isTemporal(type) ? "22007" : "22P02",
        "invalid input syntax for type " + PgTypes.sql(PgTypes.bare(type)));
  }

  static SQLException noOperator(String name, List<SqlType> types) {
    return of(
        "42883",
        "operator or function does not exist: "
            + name.toLowerCase(Locale.ROOT)
            + types.stream()
                .map(type -> PgTypes.sql(PgTypes.bare(type)))
                .collect(Collectors.joining(", ", "(", ")")));
  }

  /** Gives a {@link Fault} its state. Other errors stay as they are. */
  public static SQLException translate(SQLException error) {
    String message = String.valueOf(error.getMessage());
    for (Map.Entry<String, List<Fault>> entry : STATES.entrySet()) {
      if (entry.getValue().stream().anyMatch(fault -> fault.is(error))) {
        return of(refined(entry.getKey(), message), worded(message));
      }
    }
    return error;
  }

  /** The server tells apart some errors that share a {@link Fault}. */
  private static String refined(String state, String message) {
    if (message.startsWith("A count of rows must not")) {
      return "2201W";
    }
    return message.matches("Unknown column '\\d+'") ? "42P10" : state;
  }

  /** Hibernate finds the name of a constraint by the server's own words. */
  private static String worded(String message) {
    return message
        .replaceFirst(
            "^Check constraint '(.*)' is violated\\.$", "new row violates check constraint \"$1\"")
        .replaceFirst(
            "^(?:Column|Field) '(.*)' (?:cannot be null|doesn't have a default value)$",
            "null value in column \"$1\" violates not-null constraint");
  }
}
