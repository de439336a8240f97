package dev.cipolla.jdbc;

import dev.cipolla.engine.Prepared;
import dev.cipolla.error.Errors;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Whether the application asked for generated keys.
 *
 * @param names the columns that it named, if it did
 */
record KeyRequest(boolean wanted, List<String> names) {
  static final KeyRequest NONE = new KeyRequest(false, List.of());
  static final KeyRequest ANY = new KeyRequest(true, List.of());

  static KeyRequest of(int flag) {
    return flag == Statement.RETURN_GENERATED_KEYS ? ANY : NONE;
  }

  static KeyRequest of(int @Nullable [] columns) {
    return columns == null || columns.length == 0 ? NONE : ANY;
  }

  static KeyRequest of(String @Nullable [] columns) {
    return columns == null || columns.length == 0 ? NONE : new KeyRequest(true, List.of(columns));
  }

  /** An anonymous key ignores the names; otherwise it is one of the columns that were named. */
  ResultColumn column(boolean anonymous) throws SQLException {
    if (!anonymous && names.size() > 1) {
      throw Errors.refusal(
          "several generated columns of a protected table", "Ask for its identity column alone.");
    }
    SqlType type = new SqlType(Kind.BIGINT, 0, 0, anonymous, null, 5, List.of());
    return new ResultColumn(
        anonymous || names.isEmpty() ? "GENERATED_KEY" : names.get(0), type, true, null, false);
  }

  /** The write with a RETURNING for the keys; null if there are to be none. */
  @Nullable Prepared addedTo(Prepared write, CipollaConnection connection) throws SQLException {
    if (!wanted
        || !connection.options.has(Habit.KEYS_BY_RETURNING)
        || !CipollaStatement.WRITES.contains(write.verb())) {
      return null;
    }
    String columns =
        names.isEmpty() || names.contains("*")
            ? "*"
            : names.stream()
                .map(connection.session().dialect()::quote)
                .collect(Collectors.joining(", "));
    String sql = write.withReturning(columns);
    return sql == null ? null : connection.session().prepare(sql);
  }
}
