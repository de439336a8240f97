package dev.cipolla.databases.postgresql;

import dev.cipolla.databases.postgresql.eval.PgErrors;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.eval.Context;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.AutoSave;

/** A session's transaction and settings, which the server reports to pgjdbc with every answer. */
final class PgSession implements SessionDialect {
  static final String ABORTED = "25P02";

  private static BaseConnection client(Connection raw) throws SQLException {
    return raw.unwrap(BaseConnection.class);
  }

  static String setting(Connection raw, String name) throws SQLException {
    return Objects.requireNonNullElse(client(raw).getParameterStatus(name), "");
  }

  static boolean inTransaction(Connection raw) throws SQLException {
    return !raw.getAutoCommit() || client(raw).getTransactionState() != TransactionState.IDLE;
  }

  /**
   * A question of the driver's own. It begins no transaction, which would fix the snapshot and the
   * isolation level.
   */
  static List<List<String>> ask(Connection raw, String sql, String... parameters)
      throws SQLException {
    return aside(raw, () -> Sql.rows(raw, sql, parameters));
  }

  static List<String> column(Connection raw, String sql, String... parameters) throws SQLException {
    return aside(raw, () -> Sql.column(raw, sql, parameters));
  }

  static boolean holds(Connection raw, String condition, String... parameters) throws SQLException {
    return column(raw, "SELECT (" + condition + ")::text", parameters).get(0).equals("true");
  }

  static <T> T aside(Connection raw, Context.Loader<T> question) throws SQLException {
    if (raw.getAutoCommit() || client(raw).getTransactionState() != TransactionState.IDLE) {
      return question.load();
    }
    raw.setAutoCommit(true);
    try (ChangeSupport.Scope restored = () -> raw.setAutoCommit(false)) {
      return question.load();
    }
  }

  @Override
  public boolean isInTransaction(Connection raw) throws SQLException {
    return inTransaction(raw);
  }

  @Override
  public SessionDialect.Stage stage(Connection raw) throws SQLException {
    return switch (client(raw).getTransactionState()) {
      case IDLE -> SessionDialect.Stage.NOT_BEGUN;
      case OPEN -> SessionDialect.Stage.OPEN;
      case FAILED -> SessionDialect.Stage.ABORTED;
    };
  }

  @Override
  public boolean abortsOnError(Connection raw) throws SQLException {
    return client(raw).getAutosave() != AutoSave.ALWAYS;
  }

  @Override
  public void abort(Connection raw) throws SQLException {
    try (Statement statement = Sql.open(raw)) {
      statement.execute(
          "SELECT CAST('Cipolla has failed a statement of this transaction' AS integer)");
    } catch (SQLException intended) {
      if (stage(raw) != SessionDialect.Stage.ABORTED) {
        throw intended;
      }
    }
  }

  @Override
  public SQLException abortedError() {
    return PgErrors.of(
        ABORTED, "current transaction is aborted, commands ignored until end of transaction block");
  }

  @Override
  public boolean runsStringsAtomically() {
    return true;
  }

  @Override
  public boolean reportsZone() {
    return true;
  }

  @Override
  public boolean locksMatchesOnly(Connection raw) {
    return true;
  }
}
