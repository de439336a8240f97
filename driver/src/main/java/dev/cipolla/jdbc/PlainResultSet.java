package dev.cipolla.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A result of the wrapped driver that does not lead back to its statement. */
final class PlainResultSet extends ForwardingResultSet {
  private final @Nullable AbstractStatement statement;

  /** Results of {@link java.sql.DatabaseMetaData} have no statement. */
  PlainResultSet(ResultSet raw, @Nullable AbstractStatement statement) {
    super(raw);
    this.statement = statement;
  }

  @SuppressWarnings("unchecked") // What was asked for as a ResultSet stays one.
  static <T> T guard(T value, @Nullable AbstractStatement statement) {
    // The two cheap tests spare most cells the slow one for an interface.
    boolean common = value instanceof String || value instanceof Number;
    return !common && value instanceof ResultSet rows
        ? (T) new PlainResultSet(rows, statement)
        : value;
  }

  @Override
  <T> T guard(T cell) {
    return guard(cell, statement);
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    raw.getStatement(); // Fails if the result is closed.
    return statement;
  }

  @Override
  public void close() throws SQLException {
    raw.close();
    if (statement instanceof RoutingStatement owner && owner.isShowing(this)) {
      owner.completed();
    }
  }
}
