package dev.cipolla.engine;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Semantics;
import dev.cipolla.exec.Compiled;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Executor;
import dev.cipolla.exec.Host;
import dev.cipolla.exec.Nesting;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.exec.Runner.Description;
import dev.cipolla.exec.Server;
import dev.cipolla.exec.StandaloneContext;
import dev.cipolla.plan.Inputs;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.UserVariables;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.StatementKind;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.TopLevel;
import dev.cipolla.value.Value;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Routes, plans and runs a connection's statements, and plans again when the catalog has changed
 * under one.
 */
final class EngineSession implements Session {
  private static final Set<String> OUTSIDE_TRANSACTIONS =
      Set.of(
          "BEGIN",
          "START",
          "COMMIT",
          "END",
          "ROLLBACK",
          "ABORT",
          "SAVEPOINT",
          "RELEASE",
          "VACUUM",
          "CALL",
          "DISCARD");

  private final Connection raw;
  private final Dialect dialect;

  private final Options options;
  private final SessionState state;
  private final SessionState.@Nullable View imagined;
  private final Routing routing;
  private final Passages passages;
  private final PlannedStatements planned;
  private final Attempts attempts;

  EngineSession(Connection raw, Dialect dialect, CatalogStore store, Options options) {
    this(options, new SessionState(raw, dialect, store, options), null);
    state.runRoutinesOn(this);
  }

  private EngineSession(Options options, SessionState state, SessionState.@Nullable View imagined) {
    this.raw = state.raw();
    this.dialect = state.dialect();
    this.options = options;
    this.state = state;
    this.imagined = imagined;
    this.routing = new Routing(this, state);
    this.passages = new Passages(this, state, routing);
    this.planned = new PlannedStatements(this, state);
    this.attempts = new Attempts(this, state, routing, planned);
  }

  /** The session as one view of it has it. */
  static Runner of(Options options, SessionState state, SessionState.View view) {
    return new EngineSession(options, state, view);
  }

  SessionState.View view() throws SQLException {
    return imagined != null ? imagined : state.view();
  }

  SessionState.View routingView() throws SQLException {
    return imagined != null ? imagined : state.routingView();
  }

  boolean isImagined() {
    return imagined != null;
  }

  Options options() {
    return options;
  }

  Routing routing() {
    return routing;
  }

  PlannedStatements planned() {
    return planned;
  }

  @Override
  public Routed prepare(String sql) throws SQLException {
    try {
      Routed routed = routing.route(sql);
      state.checkCalls(this, routed);
      return routed;
    } catch (SQLException e) {
      state.counters.counted(null);
      state.diagnostics.hold(e);
      Statistics.notPrepared(e);
      throw e;
    }
  }

  @Override
  public Prepared prepare(String sql, Opener opener) throws SQLException {
    return passages.open(prepare(sql), opener);
  }

  @Override
  public <T> T submit(Prepared prepared, Submission<T> submission) throws SQLException {
    return passages.submit((Routed) prepared, submission);
  }

  @Override
  public <T> @Nullable T submitPlainWrites(List<String> statements, Context.Loader<T> send)
      throws SQLException {
    return passages.passWrites(statements, send);
  }

  @Override
  public void switchTo(String database, Context.Loader<?> work) throws SQLException {
    state.whereabouts.moveTo(database, work);
  }

  /** Call when a statement has failed on the server. True if the catalog had changed meanwhile. */
  boolean recover(SQLException error) throws SQLException {
    Catalog known = state.lastCatalog();
    noteFailure(error);
    if (dialect.mayBeStale(error)) {
      state.diagnostics.hold(error);
    }
    return dialect.mayBeStale(error)
        && attempts.canAsk(false)
        && attempts.settledCatalog() != known;
  }

  @Override
  public List<Result> run(String sql, List<Value> parameters, Control control) throws SQLException {
    nesting().flush();
    return execute(prepare(sql), parameters, control);
  }

  @Override
  public List<Result> execute(Prepared prepared, List<Value> parameters, Control control)
      throws SQLException {
    Routed routed = (Routed) prepared;
    return state.meter.run(routed, 1, control, () -> executeAll(routed, parameters, control));
  }

  private List<Result> executeAll(Routed routed, List<Value> parameters, Control control)
      throws SQLException {
    if (parameters.size() < routed.placeholders()) {
      throw Fault.SYNTAX.error(
          "You have an error in your SQL syntax: a ? outside a prepared statement");
    } else if (routed.parts().size() == 1) {
      return executeOne(routed, List.of(parameters), control);
    }
    return together(
        routed.parts().stream().map(part -> part.shape().verb()).toList(),
        () -> executeEach(routed, parameters, control));
  }

  @Override
  public <T> T together(List<String> verbs, Context.Loader<T> work) throws SQLException {
    boolean atomic =
        dialect.sessions().runsStringsAtomically()
            && Collections.disjoint(verbs, OUTSIDE_TRANSACTIONS);
    return atomic ? state.transactions().atomically(work) : work.load();
  }

  @Override
  public SQLException failed(SQLException error, boolean wasAborted) {
    SessionDialect sessions = dialect.sessions();
    try {
      if (wasAborted) {
        return sessions.abortedError();
      } else if (sessions.abortsOnError(raw) && sessions.isInTransaction(raw) && !isAborted()) {
        sessions.abort(raw);
      }
    } catch (SQLException also) {
      error.addSuppressed(also);
    }
    return dialect.translate(error);
  }

  @Override
  public boolean isAborted() throws SQLException {
    return dialect.sessions().stage(raw) == SessionDialect.Stage.ABORTED;
  }

  @Override
  public void pathMayHaveChanged() {
    state.catalogs.pathMayHaveChanged();
  }

  @Override
  public void rolledBackToSavepoint() {
    state.catalogs.mayHaveRolledBack();
  }

  private List<Result> executeEach(Routed routed, List<Value> parameters, Control control)
      throws SQLException {
    List<Result> results = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < routed.parts().size(); i++) {
      Shape shape = routed.parts().get(i).shape();
      if (i > 0) {
        state.followCatalog();
      }
      // Each statement is routed when its turn comes, since those before it may have changed the
      // catalog.
      for (Result result :
          execute(
              routing.route(shape.text()),
              parameters.subList(first, first + shape.placeholders()),
              control.nested())) {
        results.add(Executor.settle(result, options.limits(), control));
      }
      first += shape.placeholders();
    }
    return results;
  }

  /** Runs an INSERT once, with the rows of all the sets of parameters. */
  Result.Count insertAll(Routed routed, List<List<Value>> batch, Control control)
      throws SQLException {
    return (Result.Count) executeOne(routed, batch, control).get(0);
  }

  /** There is one set of {@code parameters}, except for {@link #insertAll}. */
  private List<Result> executeOne(Routed given, List<List<Value>> parameters, Control control)
      throws SQLException {
    Routed.Part part = given.parts().get(0);
    if (part.has(Routed.Effect.READS_WARNINGS)
        && Diagnostics.areShownBy(part.shape(), part.tree())) {
      try {
        if (!state.diagnostics.areHeld()) {
          state.variables().beforeSending(part);
        }
        return state.diagnostics.answer(
            part.shape(), parameters.get(0), state.counters, this, control);
      } finally {
        state.apply(part);
      }
    } else if (part.has(Routed.Effect.READS_COUNTERS)
        || (part.has(Routed.Effect.READS_WARNINGS) && state.diagnostics.areHeld())) {
      return withCounts(part.shape(), parameters, control);
    }
    Control.Mark start = control.mark();
    try {
      if (namesStoredDefinition(part) && planned.isUnconfirmed(given.cache())) {
        store().refresh(raw);
      }
      List<Result> results =
          Hints.of(part, dialect)
              .follow(
                  this, state, control, () -> attempts.untilCurrent(given, parameters, control));
      state.diagnostics.hold(control, start, null);
      state.counters.counted(results.get(results.size() - 1));
      state.markSession();
      return results;
    } catch (SQLException e) {
      noteFailure(e);
      state.diagnostics.hold(control, start, e);
      state.counters.counted(null);
      throw e;
    }
  }

  /** Runs a statement with numbers in place of what it asks about the one before it. */
  private List<Result> withCounts(Shape shape, List<List<Value>> parameters, Control control)
      throws SQLException {
    if (shape.kind() == StatementKind.WRITE
        && !Counters.callsIn(shape).isEmpty()
        && options.client().queriesBeforeWrites()) {
      // Without Cipolla, too, the write would get the counts of that query.
      state.counters.counted(null);
      state.counters.found(1);
    }
    Substitution text = new Substitution(shape);
    for (Token call : Counters.callsIn(shape)) {
      text.replace(call, state.counters.of(call), false);
    }
    for (Token variable : Diagnostics.countVariables(shape)) {
      state.diagnostics.saveFromProbe();
      text.replace(variable, state.diagnostics.count(variable), true);
    }
    return text.relabel(
        executeOne(routing.confirmed(routing.route(text.sql())), parameters, control));
  }

  /**
   * Whether it may write through a view or procedure of the catalog. Unlike a protected table,
   * those have no marker column that would make an old plan fail.
   */
  private boolean namesStoredDefinition(Routed.Part part) throws SQLException {
    Parsed parsed = part.parsed();
    return parsed == null
        ? part.route() == Routed.Route.PROCEDURE
        : parsed.writesWithView(view().catalog());
  }

  /** A driver that reconnects does so at the next statement. */
  private void noteFailure(SQLException error) {
    if (String.valueOf(error.getSQLState()).startsWith("08")) {
      state.forgetSession();
    } else if (String.valueOf(error.getSQLState()).startsWith("40")) {
      state.transactionMayHaveEnded();
    }
  }

  /** Gives the server a statement that names nothing protected, and the variables that it needs. */
  List<Result> sendAsWritten(Routed.Part part, List<Value> parameters, Control control)
      throws SQLException {
    state.variables().beforeSending(part);
    return sendLike(part, part.shape().text(), parameters, control);
  }

  /** Sends SQL that makes the server run a statement which it has prepared. */
  List<Result> sendFor(Routed.Part prepared, String sql, Control control) throws SQLException {
    try {
      return sendLike(prepared, sql, List.of(), control);
    } finally {
      state.apply(prepared);
    }
  }

  /** Sends SQL that does what the application's statement asks for. */
  List<Result> sendLike(Routed.Part part, String sql, List<Value> parameters, Control control)
      throws SQLException {
    state.counters.leaveToServer(part);
    boolean generatesKeys =
        part.shape().kind() == StatementKind.WRITE && dialect.sessions().hasDiagnostics();
    List<Result> results = Unchanged.run(sql, parameters, generatesKeys, this, control);
    state.server().forwardWarnings(control);
    return results;
  }

  @Override
  public List<Result.Count> executeBatch(
      Prepared prepared, List<List<Value>> batch, Control control) throws SQLException {
    Control.Mark start = control.mark();
    Batch runner = new Batch(this, (Routed) prepared, control, options.continueBatchOnError());
    List<Result.Count> counts = List.of();
    try {
      counts =
          planned.asOneWrite(
              () ->
                  state.meter.run(
                      (Routed) prepared,
                      batch.size(),
                      control,
                      () ->
                          options.rewritesBatches()
                              ? runner.runRewritten(batch)
                              : runner.run(batch)));
      return counts;
    } finally {
      state.diagnostics.hold(control, start, null);
      state.counters.found(Counters.UNKNOWN);
      // A rewritten batch is one statement, which has left its own count.
      Result.Count last = counts.isEmpty() ? null : counts.get(counts.size() - 1);
      if (last == null || last.count() >= 0) {
        state.counters.counted(last);
      }
    }
  }

  /** Null if the write has to be run by itself, which is also how its error is found. */
  Executor.@Nullable Bound forBatch(Routed given, List<Value> parameters) throws SQLException {
    Routed.Part part = given.parts().get(0);
    if (part.parsed() != null
        && namesStoredDefinition(part)
        && planned.isUnconfirmed(given.cache())) {
      store().refresh(raw);
    }
    Routed routed = routing.forNow(given);
    return routed.parts().size() > 1 ? null : planned.forBatch(routed.parts().get(0), parameters);
  }

  @Override
  public List<Result> send(String sql, List<Value> parameters, Control control)
      throws SQLException {
    return Unchanged.run(sql, parameters, this, control);
  }

  Host host() {
    return state;
  }

  Server server() {
    return state.server();
  }

  @Override
  public Result run(
      Statement statement, Map<String, Value> variables, Set<String> secrets, Control control)
      throws SQLException {
    Inputs inputs = Inputs.named(variables, secrets);
    return planned.run(new CompiledStatement(statement, inputs), inputs.values(), control);
  }

  @Override
  public Compiled compile(
      Statement statement, Map<String, Value> variables, Set<String> secrets, boolean keepsDigits) {
    Inputs named = Inputs.named(variables, secrets);
    return new CompiledStatement(
        statement, new Inputs(named.values(), named.variables(), named.secrets(), keepsDigits));
  }

  @Override
  public Description describe(
      Statement statement, Map<String, Value> variables, Set<String> secrets) throws SQLException {
    PlannedStatements.Bound bound =
        planned.bind(new Parsed(TopLevel.of(statement)), Inputs.named(variables, secrets));
    state.planWatcher.accept(bound.plan().explanation());
    return Descriptions.of(bound.plan(), bound.inputs());
  }

  @Override
  public Description describe(Prepared prepared, List<Value> parameters) throws SQLException {
    Routed given = (Routed) prepared;
    Routed.Part part = routing.forNow(given).parts().get(0);
    Parsed parsed = attempts.treeToPlan(part, parameters.subList(0, part.shape().placeholders()));
    if (parsed == null) {
      return Descriptions.ofUnplanned(part);
    }
    PlannedStatements.Bound bound =
        planned.bind(part, parsed, parameters.subList(0, part.shape().placeholders()));
    return Descriptions.of(bound.plan(), bound.inputs(), part.shape());
  }

  @Override
  public void watchPlans(Consumer<Plan.Explanation> watcher) {
    state.planWatcher = watcher;
  }

  @Override
  public Session withCatalog(Catalog catalog) throws SQLException {
    return new EngineSession(options, state, state.imagine(catalog));
  }

  @Override
  public Connection raw() {
    return raw;
  }

  @Override
  public Dialect dialect() {
    return dialect;
  }

  @Override
  public CatalogStore store() {
    return state.store();
  }

  @Override
  public Catalog catalog() {
    return imagined != null ? imagined.catalog() : store().current();
  }

  @Override
  public Nesting nesting() {
    return state.nesting();
  }

  @Override
  public OptionalLong foundRows() throws SQLException {
    return state.counters.foundRows();
  }

  @Override
  public void found(long rows) {
    state.counters.found(rows);
  }

  @Override
  public UserVariables variables() {
    return state.variables();
  }

  @Override
  public Environment environment() throws SQLException {
    return state.lastEnvironment();
  }

  @Override
  public Semantics semantics() throws SQLException {
    return view().semantics();
  }

  @Override
  public Context context() throws SQLException {
    return new StandaloneContext(state, Control.defaults());
  }

  @Override
  public void close() throws SQLException {
    state.server().close();
  }

  @Override
  public void enter() throws SQLException {
    state.enter();
  }

  @Override
  public void leave() throws SQLException {
    options.client().noteSession();
    state.catalogs.leaveEndedTransaction();
  }

  @Override
  public void forgetSession() {
    state.forgetSession();
  }

  @Override
  public void transactionChanged(boolean newIsolation) {
    state.transactionChanged(newIsolation);
  }
}
