package dev.cipolla.error;

import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLSyntaxErrorException;

/**
 * Errors that a plain database would have raised, with MySQL's SQLState and code. Other dialects
 * translate them where a statement ends.
 */
public enum Fault {
  NOT_NULL("23000", 1048),
  NO_DEFAULT("HY000", 1364),
  CHECK_VIOLATED("HY000", 3819),
  CHECK_OPTION("HY000", 1369),
  CHECK_OPTION_NOT_UPDATABLE("HY000", 1368),
  ROW_IS_REFERENCED("23000", 1451),
  DUPLICATE_KEY("23000", 1062),
  // Connector/J reports all data truncation as 22001, whatever state the server sent.
  OUT_OF_RANGE("22001", 1264),
  TOO_LONG("22001", 1406),
  BAD_TEMPORAL("22001", 1292),
  OVERFLOW("22001", 1690),
  DIVISION_BY_ZERO("22001", 1365),
  TRUNCATED("01000", 1265),
  KEY_PART_TRUNCATED("01000", 3751),
  KEY_PART_OUT_OF_RANGE("22001", 3752),
  BAD_VALUE("HY000", 1366),

  SYNTAX("42000", 1064),
  UNKNOWN_TABLE("42S02", 1146),
  UNKNOWN_QUALIFIER("42S02", 1051),
  UNKNOWN_TARGET("42S02", 1109),
  UNKNOWN_COLUMN("42S22", 1054),
  AMBIGUOUS_COLUMN("23000", 1052),
  DUPLICATE_COLUMN("42S21", 1060),
  DUPLICATE_ALIAS("42000", 1066),
  COLUMN_TWICE("42000", 1110),
  VALUE_COUNT("21S01", 1136),
  SET_COLUMN_COUNT("21000", 1222),
  OPERAND_COLUMNS("21000", 1241),
  SUBQUERY_ROWS("21000", 1242),
  COLUMN_LIST_COUNT("HY000", 1353),
  MISPLACED_AGGREGATE("HY000", 1111),
  MISPLACED_WINDOW("HY000", 3593),
  NOT_GROUPED("42000", 1055),
  NOT_AGGREGATED("42000", 1140),
  ORDER_NOT_SELECTED("HY000", 3065),
  TARGET_IN_SUBQUERY("HY000", 1093),
  GENERATED_COLUMN("HY000", 3105),
  RECURSION_LIMIT("HY000", 3636),
  UNDECLARED_VARIABLE("42000", 1327),
  TOO_MANY_ROWS("42000", 1172),
  NO_DATA("02000", 1329),
  UNKNOWN_STATEMENT("HY000", 1243),
  EMPTY_QUERY("42000", 1065),
  NOT_PREPARABLE("HY000", 1295),
  NOT_LOCKED("HY000", 1100),
  LOCKED_FOR_READING("HY000", 1099),
  FILE_NOT_FOUND("S1000", 0),
  TOO_FEW_FIELDS("01000", 1261),
  TOO_MANY_FIELDS("01000", 1262),
  NO_PARENT_ROW("23000", 1452),
  HAS_CHILD_ROWS("23000", 1451),
  NOT_A_TABLE("HY000", 1347),
  ARGUMENT_COUNT("42000", 1318),
  MISPLACED_RETURN("42000", 1313),
  NO_RETURN("42000", 1320),
  ENDED_WITHOUT_RETURN("2F005", 1321),
  DYNAMIC_IN_STATEMENT("0A000", 1336),
  ROW_IS_FIXED("HY000", 1362),
  NO_SUCH_ROW("HY000", 1363),
  RESULT_IN_STATEMENT("0A000", 1415),
  COMMIT_IN_STATEMENT("HY000", 1422),
  RECURSIVE_FUNCTION("HY000", 1424),
  TABLE_IN_USE("HY000", 1442),
  BAD_CONDITION_NUMBER("35000", 1758),
  NO_ACTIVE_HANDLER("0Z002", 3004),
  NO_FULLTEXT_INDEX("HY000", 1191),
  NOT_FOR_FULLTEXT("HY000", 1283),
  WRONG_ARGUMENTS("HY000", 1210);

  private final String state;
  private final int code;

  Fault(String state, int code) {
    this.state = state;
    this.code = code;
  }

  public SQLException error(String message) {
    return error(state, code, message);
  }

  /** For MySQL errors that one place alone raises. */
  public static SQLException error(String state, int code, String message) {
    return switch (state.substring(0, 2)) {
      case "22" -> new SQLDataException(message, state, code);
      case "23" -> new SQLIntegrityConstraintViolationException(message, state, code);
      case "42" -> new SQLSyntaxErrorException(message, state, code);
      default -> new SQLException(message, state, code);
    };
  }

  public boolean is(SQLException error) {
    return error.getErrorCode() == code && state.equals(error.getSQLState());
  }

  public boolean hasCode(int other) {
    return code == other;
  }

  /** Whether the code is that of a row which a unique or a foreign key does not allow. */
  public static boolean rejectsKey(int code) {
    return DUPLICATE_KEY.hasCode(code)
        || NO_PARENT_ROW.hasCode(code)
        || HAS_CHILD_ROWS.hasCode(code);
  }

  /** Whether a warning with this code says that IGNORE has left a row as it was. */
  public static boolean rejectsRow(int code) {
    return rejectsKey(code) || CHECK_VIOLATED.hasCode(code);
  }
}
