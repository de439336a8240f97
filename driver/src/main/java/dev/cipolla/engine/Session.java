package dev.cipolla.engine;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.change.Repair;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.eval.Context;
import dev.cipolla.exec.Client;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Limits;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.keys.KeySource;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.ServerSums;
import dev.cipolla.policy.Policy;
import dev.cipolla.value.Value;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The engine behind one JDBC connection. Like a connection, it serves one thread at a time. */
public interface Session extends Runner, AutoCloseable {
  /**
   * The connection's options.
   *
   * @param limits what a statement may hold in memory
   * @param countsChangedRows Connector/J's useAffectedRows
   * @param serverPrepares its useServerPrepStmts
   */
  record Options(
      Limits limits,
      ServerSums serverSums,
      boolean refusesWholeTables,
      boolean allowMultiQueries,
      boolean countsChangedRows,
      boolean serverPrepares,
      boolean continueBatchOnError,
      boolean rewritesBatches,
      Client client) {
    public static final Options DEFAULT =
        new Options(
            Limits.DEFAULT,
            ServerSums.AUTO,
            false,
            false,
            false,
            false,
            true,
            false,
            Client.STANDARD);
  }

  static Session open(Connection raw, KeySource keys, @Nullable Policy policy, Options options)
      throws SQLException {
    Dialect dialect = Dialect.of(raw);
    CatalogStore store;
    try {
      dialect.schemas().goHome(raw);
      store = CatalogStore.open(raw, dialect, keys, policy);
    } catch (SQLException e) {
      throw dialect.translate(e);
    }
    Repair.attempt(raw, dialect, store);
    return new EngineSession(raw, dialect, store, options);
  }

  /**
   * Call before each use of the wrapped connection, and {@link #leave} after it. It notices a
   * session that has been replaced or reset meanwhile.
   */
  void enter() throws SQLException;

  void leave() throws SQLException;

  /** Forgets what is known of the server's session, which a failure may have ended. */
  void forgetSession();

  /** Call after JDBC has ended a transaction, or with {@code newIsolation} set its level. */
  void transactionChanged(boolean newIsolation);

  /**
   * Runs statements with these verbs in one transaction, where the database does so for a batch.
   */
  <T> T together(List<String> verbs, Context.Loader<T> work) throws SQLException;

  /** Whether an error has left the transaction fit for nothing but its end. */
  boolean isAborted() throws SQLException;

  /**
   * Leaves the transaction as the server would have, had it raised this error itself. Gives the
   * error to raise.
   */
  SQLException failed(SQLException error, boolean wasAborted);

  /**
   * Call after JDBC has chosen another schema, on a database where the session follows it there.
   */
  void pathMayHaveChanged();

  void rolledBackToSavepoint();

  /** Routes SQL. Cheap for text that any connection has seen. */
  Prepared prepare(String sql) throws SQLException;

  /** Has the wrapped driver prepare a statement. */
  @FunctionalInterface
  interface Opener {
    void open(Prepared prepared) throws SQLException;
  }

  /** As {@link #prepare}, and calls the opener if the SQL passes through. */
  Prepared prepare(String sql, Opener opener) throws SQLException;

  /**
   * Runs a statement by the route that is right now, and again if the catalog has changed under it.
   */
  <T> T submit(Prepared prepared, Submission<T> submission) throws SQLException;

  /** Has {@code send} pass a batch on, if it only writes plain tables. Otherwise it gives null. */
  <T> @Nullable T submitPlainWrites(List<String> statements, Context.Loader<T> send)
      throws SQLException;

  /** Does the work that switches to a database, unless that would mix up two catalogs. */
  void switchTo(String database, Context.Loader<?> work) throws SQLException;

  /**
   * Runs a statement that does not pass through. A CALL puts its OUT values into {@code
   * parameters}.
   */
  List<Result> execute(Prepared prepared, List<Value> parameters, Control control)
      throws SQLException;

  /**
   * Runs a write once for each set of parameters, with the wrapped driver's counts and {@link
   * BatchUpdateException}.
   */
  List<Result.Count> executeBatch(Prepared prepared, List<List<Value>> batch, Control control)
      throws SQLException;

  /** Plans without running; parameters may be {@link Value#NULL} where they are not known yet. */
  Description describe(Prepared prepared, List<Value> parameters) throws SQLException;

  @Override
  Session withCatalog(Catalog catalog) throws SQLException;

  /**
   * From now on, the watcher gets each plan that is made for the body of a view, routine or
   * trigger.
   */
  void watchPlans(Consumer<Plan.Explanation> watcher);

  /** Frees cached server statements. The wrapped connection stays open. */
  @Override
  void close() throws SQLException;
}
