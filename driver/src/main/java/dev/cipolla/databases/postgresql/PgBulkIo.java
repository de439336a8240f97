package dev.cipolla.databases.postgresql;

import dev.cipolla.admin.BulkIo;
import dev.cipolla.admin.StandardBulkIo;
import dev.cipolla.databases.postgresql.eval.PgSemantics;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Copies through pgjdbc. A type that the driver does not know travels as its text. */
public final class PgBulkIo extends StandardBulkIo {
  static final String SET_COUNTER = "SELECT setval(";

  private final Dialect dialect;

  private PgBulkIo(Dialect dialect) {
    super(dialect);
    this.dialect = dialect;
  }

  /** Row security then raises an error, where it would have hidden rows. */
  @Override
  public void configure(Connection raw) throws SQLException {
    Sql.execute(raw, "SET row_security = off; SET IntervalStyle = postgres");
  }

  @Override
  public List<String> uncopied(Connection raw) throws SQLException {
    return PgObjects.uncopied(raw);
  }

  @Override
  public String withoutCounter(String definition) {
    return definition.startsWith(SET_COUNTER)
        ? definition.replaceFirst(", -?\\d+, \\w+\\)$", "")
        : definition;
  }

  @Override
  public Optional<String> moveCounter(String quotedTable, String definition) {
    return Optional.of(definition).filter(sql -> sql.startsWith(SET_COUNTER));
  }

  @Override
  public int snapshotIsolation() {
    return Connection.TRANSACTION_REPEATABLE_READ;
  }

  /** pgjdbc prints some types in its own way once they arrive in binary. */
  @Override
  public String select(String quotedColumn, SqlType type) {
    return type.kind() == Kind.OPAQUE ? "CAST(" + quotedColumn + " AS text)" : quotedColumn;
  }

  @Override
  public @Nullable Object read(ResultSet rows, int index, SqlType type) throws SQLException {
    return dialect.read(rows, index, type);
  }

  @Override
  public @Nullable Object typed(Object read, SqlType type) {
    return PgSemantics.canProtect(read, type) ? read : null;
  }

  @Override
  public void bind(PreparedStatement insert, int index, @Nullable Object value, SqlType type)
      throws SQLException {
    dialect.bind(insert, index, value);
  }

  @Override
  public String valuesClause() {
    return " OVERRIDING SYSTEM VALUE VALUES ";
  }

  @Override
  public boolean joinsRows() {
    return true;
  }

  @Override
  public List<String> settingsFor(Connection source, SchemaObject object) {
    return List.of("SET check_function_bodies = off");
  }

  /** The service that opens it. */
  public static final class Service implements BulkIo.Provider {
    @Override
    public boolean serves(String product) {
      return product.equals(PgProvider.PRODUCT);
    }

    @Override
    public BulkIo open(Dialect dialect) {
      return new PgBulkIo(dialect);
    }
  }
}
