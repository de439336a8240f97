package dev.cipolla.error;

import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLWarning;
import java.util.stream.Stream;

/**
 * Errors that a plain database would have raised, with MySQL's SQLState and code. Other dialects
 * translate them where a statement ends.
 */
public enum Fault {
  NOT_NULL("23000", 1048),
  NO_DEFAULT("HY000", 1364),
  UNSAFE_UPDATE("HY000", 1175),
  CHECK_VIOLATED("HY000", 3819),
  CHECK_OPTION("HY000", 1369),
  CHECK_OPTION_NOT_UPDATABLE("HY000", 1368),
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
  WRONG_ARGUMENTS("HY000", 1210),

  // Queries
  DERIVED_WITHOUT_ALIAS("42000", 1248),
  UNKNOWN_WINDOW("HY000", 3579),
  DUPLICATE_WINDOW("HY000", 3591),
  BAD_RANGE_FRAME("HY000", 3587),
  WRONG_USAGE("HY000", 1221),
  NO_TABLES("HY000", 1096),
  CANNOT_GROUP("42000", 1056),
  BAD_GROUPING_ARGUMENT("HY000", 3602),

  // Definitions
  TABLE_EXISTS("42S01", 1050),
  BAD_DEFAULT("42000", 1067),
  DROPS_ALL_COLUMNS("42000", 1090),
  NOTHING_TO_DROP("42000", 1091),
  NULL_IN_COLUMN("22001", 1138),
  SECOND_PRIMARY_KEY("42000", 1068),
  DUPLICATE_KEY_NAME("42000", 1061),
  UNKNOWN_KEY_COLUMN("42000", 1072),
  UNKNOWN_KEY("42000", 1176),
  KEY_WITHOUT_LENGTH("42000", 1170),
  NULLABLE_PRIMARY_KEY("42000", 1171),
  FOREIGN_KEY_COLUMN_COUNT("42000", 1239),
  UNKNOWN_PARENT("HY000", 1824),
  UNKNOWN_PARENT_COLUMN("HY000", 3734),
  NO_PARENT_KEY("HY000", 6125),
  INCOMPATIBLE_FOREIGN_KEY("HY000", 3780),
  DUPLICATE_FOREIGN_KEY("HY000", 1826),
  COLUMN_IN_FOREIGN_KEY("HY000", 1828),
  COLUMN_IS_REFERENCED("HY000", 1829),
  UNKNOWN_CHECK_COLUMN("HY000", 3820),
  UNKNOWN_CHECK("HY000", 3821),
  DUPLICATE_CHECK("HY000", 3822),
  CHECK_ON_CASCADED_COLUMN("HY000", 3823),
  COLUMN_IN_CHECK("HY000", 3959),
  UNKNOWN_CONSTRAINT("HY000", 3940),

  // Routines
  ROUTINE_EXISTS("42000", 1304),
  UNKNOWN_LABEL("42000", 1308),
  LABEL_MISMATCH("42000", 1310),
  UNKNOWN_CONDITION("42000", 1319),
  UNKNOWN_CURSOR("42000", 1324),
  CURSOR_IS_OPEN("24000", 1325),
  CURSOR_IS_CLOSED("24000", 1326),
  FETCH_COUNT("HY000", 1328),
  DUPLICATE_PARAMETER("42000", 1330),
  DUPLICATE_VARIABLE("42000", 1331),
  CASE_NOT_FOUND("20000", 1339),
  BAD_STATE("42000", 1407),
  NOT_A_VARIABLE("42000", 1414),
  ROUTINE_RECURSION_LIMIT("HY000", 1456),
  SIGNALLED_WARNING("01000", 1642),
  SIGNALLED_NOT_FOUND("02000", 1643),
  SIGNALLED_ERROR("45000", 1644),
  RESIGNAL_WITHOUT_HANDLER("0K000", 1645),
  CONDITION_WITHOUT_STATE("HY000", 1646),

  // Sessions
  UNKNOWN_DATABASE("42000", 1049),
  UNKNOWN_SETTING("HY000", 1193),
  BAD_SETTING_VALUE("42000", 1231),
  ACTION_DENIED("42000", 1142),
  COLUMN_DENIED("42000", 1143),
  LOCK_TIMEOUT("HY000", 1205),
  INTERRUPTED("70100", 1317),
  TIME_LIMIT("HY000", 3024);

  private final String state;
  private final int code;

  Fault(String state, int code) {
    this.state = state;
    this.code = code;
  }

  public SQLException error(String message) {
    return error(state, code, message);
  }

  /** For an error of one database alone, or one whose state and code the application chose. */
  public static SQLException error(String state, int code, String message) {
    return switch (state.substring(0, 2)) {
      case "22" -> new SQLDataException(message, state, code);
      case "23" -> new SQLIntegrityConstraintViolationException(message, state, code);
      case "42" -> new SQLSyntaxErrorException(message, state, code);
      default -> new SQLException(message, state, code);
    };
  }

  public SQLWarning warning(String message) {
    return new SQLWarning(message, state, code);
  }

  public String state() {
    return state;
  }

  public int code() {
    return code;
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

  /** Whether the code is that of a row whose own values the table does not allow. */
  public static boolean rejectsValue(int code) {
    return Stream.of(
            NOT_NULL,
            NO_DEFAULT,
            OUT_OF_RANGE,
            TRUNCATED,
            TOO_LONG,
            BAD_TEMPORAL,
            BAD_VALUE,
            CHECK_VIOLATED)
        .anyMatch(fault -> fault.hasCode(code));
  }

  /** Whether a warning with this code says that IGNORE has left a row as it was. */
  public static boolean rejectsRow(int code) {
    return rejectsKey(code) || CHECK_VIOLATED.hasCode(code);
  }
}
