package dev.cipolla.jdbc;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.catalog.SessionStore;
import dev.cipolla.ddl.SystemQuery;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.engine.Prepared;
import dev.cipolla.engine.Session;
import dev.cipolla.engine.Statistics;
import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.exec.Client;
import dev.cipolla.exec.Limits;
import dev.cipolla.keys.KeySource;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.policy.Policy;
import dev.cipolla.sql.Feature;
import dev.cipolla.value.Value;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLWarning;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A connection: transactions are the wrapped connection's, and statements go through the engine.
 */
final class CipollaConnection extends ForwardingConnection {
  /** Held while the engine works, because applications may share a connection between threads. */
  final ReentrantLock lock = new ReentrantLock();

  final DriverOptions options;
  final Setters setters;
  final Getters getters;

  /** For the results of prepared statements, which may come by MySQL's binary protocol. */
  final Getters preparedGetters;

  final Limits limits;
  final Client client;
  private final Session session;
  private final @Nullable Recorder recorder;
  private volatile boolean warnsOfPolicy = true;
  private volatile boolean closed;
  private volatile boolean readOnly;

  /** A weaker isolation level has been set, which the open transaction does not have. */
  private boolean weakerIsolationWaits;

  CipollaConnection(Connection raw, KeySource keys, @Nullable Policy policy, Settings settings)
      throws SQLException {
    super(raw);
    limits = settings.limits();
    Statistics.publish();
    recorder = Recorder.of(settings.get(Setting.RECORD));
    options = WrappedDriver.of(raw).options(raw);
    setters = new Setters(options, options.driver.parameters(raw).orElse(null));
    client = options.driver.client(raw);
    getters = options.driver.getters(raw, options, false);
    preparedGetters = options.driver.getters(raw, options, options.serverPrepares);
    session =
        Session.open(
            raw,
            keys,
            policy,
            new Session.Options(
                limits,
                settings.serverSums(),
                settings.refusesWholeTables(),
                options.multiQueries,
                options.flag("useAffectedRows", false),
                options.serverPrepares,
                options.continuesBatches,
                options.rewritesBatches,
                client));
  }

  /** Takes the lock, and has the engine notice a session that has been replaced or reset. */
  void enter() throws SQLException {
    lock.lock();
    try {
      if (lock.getHoldCount() == 1 && !closed) {
        session.enter();
        if (weakerIsolationWaits && !client.mayBeInTransaction()) {
          weakerIsolationWaits = false;
          session.transactionChanged(true);
        }
      }
    } catch (SQLException | RuntimeException e) {
      lock.unlock();
      throw e;
    }
  }

  void leave() throws SQLException {
    try {
      if (lock.getHoldCount() == 1 && !closed) {
        session.leave();
      }
    } finally {
      lock.unlock();
    }
  }

  @Override
  <T> T unwrapped(Class<T> type, T inner) {
    client.expose();
    return options.driver.guard(
        type,
        inner,
        sql -> {
          if (!prepare(sql).passesThrough()) {
            throw Errors.refusal(
                "to pass on SQL that names something protected", "Use a Statement.");
          }
        });
  }

  /**
   * Work in the engine, whose error must have the effect on the transaction that the server's
   * would.
   */
  <T> T failing(Context.Loader<T> work, BooleanSupplier reachedDriver) throws SQLException {
    boolean wasAborted = !closed && session.isAborted();
    try {
      return work.load();
    } catch (SQLException e) {
      boolean misuse = String.valueOf(e.getSQLState()).matches("(S1|01|02|07|08).*");
      throw closed
              || misuse
              || reachedDriver.getAsBoolean()
              || !options.has(Habit.JUDGES_BY_RESULTS)
          ? e
          : options.driver.translate(session.failed(e, wasAborted));
    }
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    transactionCall(
        () -> {
          raw.rollback(savepoint);
          session.rolledBackToSavepoint();
        });
  }

  /** A call of the wrapped connection that may end a transaction, or find the session lost. */
  private interface TransactionCall {
    void run() throws SQLException;
  }

  private void transactionCall(TransactionCall call) throws SQLException {
    enter();
    try {
      call.run();

    } catch (SQLException e) {
      session.forgetSession();
      throw e;
    } finally {
      leave();
    }
  }

  private void endTransaction(TransactionCall call) throws SQLException {
    transactionCall(
        () -> {
          call.run();
          session.transactionChanged(false);
          if (weakerIsolationWaits) {
            weakerIsolationWaits = false;
            session.transactionChanged(true);
          }
        });
  }

  @Override
  public void commit() throws SQLException {
    endTransaction(super::commit);
  }

  @Override
  public void rollback() throws SQLException {
    endTransaction(super::rollback);
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    transactionCall(
        () -> {
          weakerIsolationWaits =
              level <= TRANSACTION_READ_COMMITTED
                  && !raw.getAutoCommit()
                  && client.mayBeInTransaction();
          raw.setTransactionIsolation(level);
          if (!weakerIsolationWaits) {
            session.transactionChanged(true);
          }
        });
  }

  @Override
  public void setReadOnly(boolean on) throws SQLException {
    super.setReadOnly(on);
    readOnly = on;
  }

  /** A driver may reject a write on a read-only connection itself, before the server does. */
  void checkMayRun(Prepared prepared) throws SQLException {
    if (readOnly
        && options.has(Habit.REJECTS_WRITES_WHEN_READ_ONLY)
        && CipollaStatement.WRITES.contains(prepared.verb())) {
      throw Misuse.argument(
          "Connection is read-only. Queries leading to data modification are not allowed.");
    }
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    boolean valid = super.isValid(seconds);
    if (!valid) {
      session.forgetSession();
    }
    return valid;
  }

  Session session() {
    return session;
  }

  /** Unlike {@link #isClosed}, asks nothing of the wrapped driver. */
  boolean wasClosed() {
    return closed;
  }

  void checkOpen() throws SQLException {
    if (closed) {
      throw new SQLNonTransientConnectionException(
          "No operations allowed after connection closed.", "08003");
    }
  }

  Prepared prepare(@Nullable String sql) throws SQLException {
    return prepare(sql, unused -> {});
  }

  /** The opener is called if the SQL passes through. */
  Prepared prepare(@Nullable String sql, Session.Opener opener) throws SQLException {
    checkOpen();
    if (sql == null) {
      throw Misuse.argument("Can not issue NULL query.");
    }
    enter();
    try {
      Prepared prepared = session.prepare(sql, opener);
      record(sql);
      return prepared;
    } finally {
      leave();
    }
  }

  void record(String sql) throws SQLException {
    if (recorder != null) {
      recorder.record(sql, session.environment().syntax());
    }
  }

  /** The columns of a query, which is not run. */
  List<ResultColumn> describe(String sql, List<Value> parameters) throws SQLException {
    lock.lock();
    try {
      List<ResultColumn> columns = session.describe(prepare(sql), parameters).columns();
      return columns.isEmpty() ? SystemQuery.describe(session, sql, parameters) : columns;
    } finally {
      lock.unlock();
    }
  }

  /** The catalog, with what other clients have changed. */
  Catalog freshCatalog() throws SQLException {
    checkOpen();
    enter();
    try {
      Catalog catalog = session.store().refresh(raw);
      // The metadata lists no temporary table.
      return session.store() instanceof SessionStore own ? own.shared().current() : catalog;
    } finally {
      leave();
    }
  }

  @Override
  public Statement createStatement() throws SQLException {
    return statement(ResultOptions.DEFAULT);
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    return statement(new ResultOptions(type, concurrency, 0));
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    return statement(new ResultOptions(type, concurrency, holdability));
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return prepared(sql, KeyRequest.NONE, Connection::prepareStatement);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int keys) throws SQLException {
    return prepared(sql, KeyRequest.of(keys), (on, text) -> on.prepareStatement(text, keys));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keys) throws SQLException {
    return prepared(sql, KeyRequest.of(keys), (on, text) -> on.prepareStatement(text, keys));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keys) throws SQLException {
    return prepared(sql, KeyRequest.of(keys), (on, text) -> on.prepareStatement(text, keys));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    return new CipollaPreparedStatement(
        this,
        new ResultOptions(type, concurrency, 0),
        sql,
        KeyRequest.NONE,
        (on, text) -> on.prepareStatement(text, type, concurrency));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return new CipollaPreparedStatement(
        this,
        new ResultOptions(type, concurrency, holdability),
        sql,
        KeyRequest.NONE,
        (on, text) -> on.prepareStatement(text, type, concurrency, holdability));
  }

  @Override
  public CallableStatement prepareCall(String sql) throws SQLException {
    return new CipollaCallableStatement(this, ResultOptions.DEFAULT, sql, Connection::prepareCall);
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    return new CipollaCallableStatement(
        this,
        new ResultOptions(type, concurrency, 0),
        sql,
        (on, text) -> on.prepareCall(text, type, concurrency));
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    return new CipollaCallableStatement(
        this,
        new ResultOptions(type, concurrency, holdability),
        sql,
        (on, text) -> on.prepareCall(text, type, concurrency, holdability));
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    return new LogicalMetaData(this, raw.getMetaData());
  }

  /** The policy's names that match nothing, and then the wrapped connection's warnings. */
  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    SQLWarning chain = raw.getWarnings();
    List<String> unmatched = warnsOfPolicy ? session.store().warnings() : List.of();
    for (int i = unmatched.size() - 1; i >= 0; i--) {
      SQLWarning first = new SQLWarning(unmatched.get(i), "01000");
      first.setNextWarning(chain);
      chain = first;
    }
    return chain;
  }

  @Override
  public void clearWarnings() throws SQLException {
    warnsOfPolicy = false;
    raw.clearWarnings();
  }

  @Override
  public void setCatalog(String catalog) throws SQLException {
    if (catalog == null
        || raw.getCatalog() == null
        || !session.dialect().syntax().has(Feature.SESSION_STATEMENTS)) {
      if (!options.has(Habit.FOLLOWS_SCHEMA)) {
        checkStays(raw.getCatalog(), catalog);
      }
      raw.setCatalog(catalog);
      return;
    }
    transactionCall(
        () ->
            session.switchTo(
                catalog,
                () -> {
                  raw.setCatalog(catalog);
                  return catalog;
                }));
  }

  @Override
  public void setSchema(String schema) throws SQLException {
    if (!options.has(Habit.FOLLOWS_SCHEMA)) {
      checkStays(raw.getSchema(), schema);
    }
    raw.setSchema(schema);
    session.pathMayHaveChanged();
  }

  @Override
  public void close() throws SQLException {
    if (closed) {
      return;
    }
    closed = true;
    try (raw) {
      // A pool closes a busy connection from another thread to end its statement.
      if (lock.tryLock()) {
        try {
          session.close();
        } finally {
          lock.unlock();
        }
      }
    }
  }

  /** A driver that reports no current name ignores the call. */
  private void checkStays(@Nullable String current, @Nullable String wanted) throws SQLException {
    Dialect dialect = session.dialect();
    if (current != null
        && wanted != null
        && !dialect.foldTableName(current).equals(dialect.foldTableName(wanted))) {
      throw Errors.refusal(
          "switching from " + current + " to " + wanted,
          "A connection serves one database: open another one.");
    }
  }

  private Statement statement(ResultOptions results) throws SQLException {
    checkOpen();
    return new CipollaStatement(this, results);
  }

  private PreparedStatement prepared(String sql, KeyRequest keys, Preparer preparer)
      throws SQLException {
    return new CipollaPreparedStatement(this, ResultOptions.DEFAULT, sql, keys, preparer);
  }
}
