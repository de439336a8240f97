package dev.cipolla.clients.pgjdbc;

import dev.cipolla.databases.postgresql.eval.PgOutput;
import dev.cipolla.databases.postgresql.eval.PgTypes;
import dev.cipolla.databases.postgresql.eval.PgZones;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.Field;
import org.postgresql.core.Oid;
import org.postgresql.core.Tuple;
import org.postgresql.util.PSQLState;

/**
 * Puts a value into a result of pgjdbc's own, as the server's text, so that its own getters convert
 * it.
 */
final class Cells {
  /** The server adds this to a length to make a type's modifier. */
  private static final int HEADER = 4;

  /** Reads the one column of a result. */
  interface Getter<T extends @Nullable Object> {
    T get(ResultSet cell) throws SQLException;
  }

  private final BaseConnection connection;
  private final BaseStatement owner;
  private final Map<SqlType, Field[]> fields = new ConcurrentHashMap<>();

  Cells(Connection raw) throws SQLException {
    connection = raw.unwrap(BaseConnection.class);
    owner = connection.createStatement().unwrap(BaseStatement.class);
  }

  String text(SqlType type, Object value) throws SQLException {
    return PgOutput.of(
        value,
        type,
        () -> PgZones.named(String.valueOf(connection.getParameterStatus("TimeZone"))));
  }

  <T extends @Nullable Object> T get(ResultColumn column, Object value, Getter<T> getter)
      throws SQLException {
    ResultSet cell =
        result(
            column.type(),
            List.of(
                new Tuple(
                    new byte[][] {text(column.type(), value).getBytes(StandardCharsets.UTF_8)})));
    cell.next();
    try {
      return getter.get(cell);
    } catch (SQLException | RuntimeException showsValue) {
      String state =
          showsValue instanceof SQLException error
              ? error.getSQLState()
              : PSQLState.DATA_ERROR.getState();
      throw PgjdbcErrors.translate(
          new SQLException(
              "Cannot convert the "
                  + PgTypes.name(column.type())
                  + " value of column '"
                  + column.label()
                  + "' to the type that is asked for.",
              state));
    }
  }

  ResultSetMetaData describe(SqlType type) throws SQLException {
    return result(type, List.of()).getMetaData();
  }

  private ResultSet result(SqlType type, List<Tuple> rows) throws SQLException {
    Field[] known = fields.get(type);
    if (known == null) {
      String name = nameOf(type);
      known =
          new Field[] {
            new Field(
                "",
                name.equals("unknown") ? Oid.TEXT : connection.getTypeInfo().getPGType(name),
                (short) 0,
                modifier(type))
          };
      fields.put(type, known);
    }
    return owner.createDriverResultSet(known, rows);
  }

  /** As pgjdbc reports it: an array has its element's name after an underscore. */
  static String nameOf(SqlType type) {
    String name = PgTypes.name(type);
    return name.endsWith("[]")
        ? "_" + PgTypes.label(name)
        : type.kind() == Kind.OPAQUE && !name.contains(".") ? PgTypes.label(name) : name;
  }

  private static int modifier(SqlType type) {
    return switch (type.kind()) {
      case CHAR, VARCHAR -> type.length() < PgTypes.UNLIMITED ? (int) type.length() + HEADER : -1;
      case DECIMAL ->
          type.scale() < 0 ? -1 : (((int) type.length() << Short.SIZE) | type.scale()) + HEADER;
      case TIME, DATETIME, INSTANT -> type.scale() < PgTypes.MICROS ? type.scale() : -1;
      default -> -1;
    };
  }
}
