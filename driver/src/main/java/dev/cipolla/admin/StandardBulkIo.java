package dev.cipolla.admin;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** For databases whose JDBC drivers give every value exactly. */
public class StandardBulkIo implements BulkIo {
  private static final int FETCH_SIZE = 1000;

  private final Dialect dialect;

  public StandardBulkIo(Dialect dialect) {
    this.dialect = dialect;
  }

  @Override
  public void configure(Connection raw) throws SQLException {}

  @Override
  public @Nullable String loadingSettings() {
    return null;
  }

  @Override
  public int snapshotIsolation() {
    return Connection.TRANSACTION_SERIALIZABLE;
  }

  @Override
  public Statement streaming(Connection raw) throws SQLException {
    Statement statement = Sql.open(raw);
    statement.setFetchSize(FETCH_SIZE);
    return statement;
  }

  @Override
  public String select(String quotedColumn, SqlType type) {
    return quotedColumn;
  }

  @Override
  public @Nullable Object read(ResultSet rows, int index, SqlType type) throws SQLException {
    if (type.kind() != Kind.OPAQUE) {
      return dialect.read(rows, index, type);
    }
    Object value = rows.getObject(index);
    return value instanceof Array array ? array.getArray() : value;
  }

  @Override
  public @Nullable Object typed(Object read, SqlType type) {
    return read;
  }

  @Override
  public void bind(PreparedStatement insert, int index, @Nullable Object value, SqlType type)
      throws SQLException {
    if (type.kind() == Kind.OPAQUE) {
      insert.setObject(index, value);
    } else {
      dialect.bind(insert, index, value);
    }
  }

  @Override
  public String valuesClause() {
    return " VALUES ";
  }

  @Override
  public boolean joinsRows() {
    return false;
  }

  @Override
  public List<String> settingsFor(Connection source, SchemaObject object) {
    return List.of();
  }

  @Override
  public Map<String, String> secondaryIndexes(Connection raw, String quotedTable) {
    return Map.of();
  }
}
