package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.Locale;

/** A column that is being written, and the warnings about it. */
record Target(SqlType type, String column, boolean mariaDb) {
  void outOfRange(Context context) throws SQLException {
    Warnings.raise(Fault.OUT_OF_RANGE.error("Out of range value" + place()), context);
  }

  void truncated(Context context) throws SQLException {
    Warnings.raise(Fault.TRUNCATED.error("Data truncated" + place()), context);
  }

  void rounded(Context context) {
    context.note(Fault.TRUNCATED, "Data truncated" + place());
  }

  void tooLong(Context context) throws SQLException {
    if (context.strict()) {
      throw Fault.TOO_LONG.error("Data too long" + place());
    }
    truncated(context);
  }

  void incorrect(String what, Context context) throws SQLException {
    String message = "Incorrect " + what + " value" + place();
    Warnings.raise(
        mariaDb ? Fault.error("22001", 1366, message) : Fault.BAD_VALUE.error(message), context);
  }

  void badTemporal(Context context) throws SQLException {
    String what =
        type.kind() == Kind.TIMESTAMP ? "datetime" : type.kind().name().toLowerCase(Locale.ROOT);
    Warnings.raise(Fault.BAD_TEMPORAL.error("Incorrect " + what + " value" + place()), context);
  }

  String place() {
    return " for column '" + column + "'";
  }
}
