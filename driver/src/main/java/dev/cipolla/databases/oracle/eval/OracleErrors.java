package dev.cipolla.databases.oracle.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.value.Text;
import java.sql.SQLException;
import java.util.Map;

/** Oracle's error codes, with the SQLStates that its JDBC driver gives them. */
public final class OracleErrors {
  private static final Map<Fault, Integer> CODES =
      Map.ofEntries(
          Map.entry(Fault.NOT_NULL, 1400),
          Map.entry(Fault.NO_DEFAULT, 1400),
          Map.entry(Fault.CHECK_VIOLATED, 2290),
          Map.entry(Fault.DUPLICATE_KEY, 1),
          Map.entry(Fault.OUT_OF_RANGE, 1438),
          Map.entry(Fault.TOO_LONG, 12899),
          Map.entry(Fault.OVERFLOW, 1426),
          Map.entry(Fault.DIVISION_BY_ZERO, 1476),
          Map.entry(Fault.BAD_VALUE, 1722),
          Map.entry(Fault.SYNTAX, 900),
          Map.entry(Fault.UNKNOWN_TABLE, 942),
          Map.entry(Fault.UNKNOWN_QUALIFIER, 904),
          Map.entry(Fault.UNKNOWN_COLUMN, 904),
          Map.entry(Fault.AMBIGUOUS_COLUMN, 918),
          Map.entry(Fault.DUPLICATE_COLUMN, 957),
          Map.entry(Fault.COLUMN_TWICE, 957),
          Map.entry(Fault.VALUE_COUNT, 947),
          Map.entry(Fault.SET_COLUMN_COUNT, 1789),
          Map.entry(Fault.OPERAND_COLUMNS, 913),
          Map.entry(Fault.SUBQUERY_ROWS, 1427),
          Map.entry(Fault.COLUMN_LIST_COUNT, 1730),
          Map.entry(Fault.MISPLACED_AGGREGATE, 934),
          Map.entry(Fault.MISPLACED_WINDOW, 30483),
          Map.entry(Fault.NOT_GROUPED, 979),
          Map.entry(Fault.NOT_AGGREGATED, 937),
          Map.entry(Fault.ORDER_NOT_SELECTED, 1791),
          Map.entry(Fault.ROW_IS_FIXED, 4084),
          Map.entry(Fault.TABLE_IN_USE, 4091),
          Map.entry(Fault.GENERATED_COLUMN, 54013));

  /** The errors of definitions, by the SQLState and code that the driver raises them with. */
  private static final Map<String, Integer> DEFINITIONS =
      Map.of(
          "42S01 1050", 955,
          "42000 1304", 955,
          "42000 1061", 955,
          "42000 1068", 2260,
          "42000 1072", 904,
          "HY000 1824", 942,
          "HY000 1826", 2264,
          "HY000 3822", 2264,
          "HY000 3940", 2443,
          "22004 1138", 2296);

  private OracleErrors() {}

  /** Gives a {@link Fault} Oracle's SQLState and code. Other errors stay as they are. */
  public static SQLException translate(SQLException error) {
    Integer code = DEFINITIONS.get(error.getSQLState() + " " + error.getErrorCode());
    for (Map.Entry<Fault, Integer> entry : CODES.entrySet()) {
      code = entry.getKey().is(error) ? entry.getValue() : code;
    }
    return code == null ? error : error(code, String.valueOf(error.getMessage()));
  }

  public static SQLException error(int code, String message) {
    return Fault.error(state(code), code, "ORA-" + Text.padded(code, 5) + ": " + message);
  }

  private static String state(int code) {
    return switch (code) {
      case 1, 1400, 2290, 2296 -> "23000";
      case 1001, 6511 -> "24000";
      case 1403 -> "02000";
      case 1422, 1427 -> "21000";
      case 1424 -> "22025";
      case 1425 -> "22019";
      case 1426, 1438 -> "22003";
      case 1476 -> "22012";
      case 2443 -> "72000";
      default ->
          switch (code / 100) {
            case 14 -> "72000";
            case 18 -> "22008";
            case 65 -> "65000";
            default -> code >= 22000 ? "99999" : code >= 12000 ? "72000" : "42000";
          };
    };
  }
}
