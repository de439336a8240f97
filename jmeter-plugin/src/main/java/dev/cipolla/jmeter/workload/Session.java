package dev.cipolla.jmeter.workload;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One connection with its prepared statements, for one thread. */
public final class Session implements AutoCloseable {
  private static final int MOST_STATEMENTS = 256;

  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();
  private volatile @Nullable Statement running;

  /** Receives each cell of a result. */
  public interface Cells {
    void accept(int column, @Nullable Object value) throws SQLException;
  }

  public Session(Connection connection) {
    this.connection = connection;
  }

  /** Runs a statement and reads every cell. Returns the number of rows read or changed. */
  public long execute(NamedSql sql, Draw draw) throws SQLException {
    return execute(sql, draw, (column, value) -> {});
  }

  long execute(NamedSql sql, Draw draw, Cells cells) throws SQLException {
    PreparedStatement statement = prepared(sql.jdbc());
    int index = 1;
    for (Reference reference : sql.references()) {
      statement.setObject(index++, draw.get(reference));
    }
    running = statement;
    if (!statement.execute()) {
      return Math.max(0, statement.getUpdateCount());
    }
    long count = read(statement, cells);
    // A procedure may return several results.
    boolean call = sql.jdbc().regionMatches(true, 0, "call", 0, 4) || sql.jdbc().startsWith("{");
    while (call && statement.getMoreResults()) {
      count += read(statement, cells);
    }
    return count;
  }

  /** Runs a statement, if there is one, once for each draw and in one transaction. */
  public void executeAll(@Nullable NamedSql sql, Collection<Draw> draws) throws SQLException {
    if (sql == null || draws.isEmpty()) {
      return;
    }
    connection.setAutoCommit(false);
    try {
      for (Draw draw : draws) {
        execute(sql, draw);
      }
      connection.commit();
    } catch (SQLException e) {
      connection.rollback();
      throw e;
    } finally {
      connection.setAutoCommit(true);
    }
  }

  /** Cancels the statement in progress, from any thread. */
  public void cancel() throws SQLException {
    Statement statement = running;
    if (statement != null) {
      statement.cancel();
    }
  }

  public Connection connection() {
    return connection;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private static long read(Statement statement, Cells cells) throws SQLException {
    long count = 0;
    try (ResultSet rows = statement.getResultSet()) {
      int columns = rows.getMetaData().getColumnCount();
      for (; rows.next(); count++) {
        for (int column = 1; column <= columns; column++) {
          cells.accept(column, rows.getObject(column));
        }
      }
    }
    return count;
  }

  private PreparedStatement prepared(String sql) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      if (statements.size() == MOST_STATEMENTS) {
        for (PreparedStatement old : statements.values()) {
          old.close();
        }
        statements.clear();
      }
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    return statement;
  }
}
