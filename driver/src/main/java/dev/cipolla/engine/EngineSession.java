package dev.cipolla.engine;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.ddl.Definitions;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Semantics;
import dev.cipolla.exec.Command;
import dev.cipolla.exec.Compiled;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Executor;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.exec.Runner.Description;
import dev.cipolla.exec.Server;
import dev.cipolla.exec.StandaloneContext;
import dev.cipolla.plan.Inputs;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.Planner;
import dev.cipolla.routine.Procedures;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Value;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Routes, plans and runs a connection's statements, and plans again when the catalog has changed
 * under one.
 */
final class EngineSession implements Session {
  private final Connection raw;
  private final Dialect dialect;
  private final CatalogStore store;
  private final Options options;
  private final SessionState state;
  private final SessionState.@Nullable View imagined;
  private boolean countersAreOff;
  private @Nullable Set<Object> confirmedInBatch;

  EngineSession(Connection raw, Dialect dialect, CatalogStore store, Options options) {
    this(raw, dialect, store, options, new SessionState(raw, dialect, store, options), null);
  }

  private EngineSession(
      Connection raw,
      Dialect dialect,
      CatalogStore store,
      Options options,
      SessionState state,
      SessionState.@Nullable View imagined) {
    this.raw = raw;
    this.dialect = dialect;
    this.store = store;
    this.options = options;
    this.state = state;
    this.imagined = imagined;
  }

  /** The session as one view of it has it. */
  static Runner of(
      Connection raw,
      Dialect dialect,
      CatalogStore store,
      Options options,
      SessionState state,
      SessionState.View view) {
    return new EngineSession(raw, dialect, store, options, state, view);
  }

  private SessionState.View view() throws SQLException {
    return imagined != null ? imagined : state.view();
  }

  @Override
  public Prepared prepare(String sql) throws SQLException {
    Routed routed = route(sql);
    state.checkCalls(this, routed);
    return routed;
  }

  private SessionState.View routingView() throws SQLException {
    return imagined != null ? imagined : state.routingView();
  }

  private boolean isRoutedForNow(Routed routed) throws SQLException {
    return routed.cache() == (routed.passesThrough() ? routingView() : view()).cache;
  }

  private Routed route(String sql) throws SQLException {
    SessionState.View view = routingView();
    Routed routed = view.cache.routed.get(sql);
    if (routed != null
        && (routed.parts().size() == 1 || routed.passesThrough() || options.allowMultiQueries())) {
      return routed;
    }
    List<Shape> shapes = Shape.split(sql, view.cache.syntax());
    routed = new Router(view.cache, view).route(sql, shapes, options.allowMultiQueries());
    if (routed.passesThrough() && routed.parts().stream().anyMatch(this::asksForWarnings)) {
      routed = routed.throughEngine();
    }
    if (hasNewerCatalogFor(routed)) {
      return route(sql);
    }
    // A statement with literals is seldom seen twice, and would push out those that are.
    if (routed.placeholders() > 0 || shapes.get(0).values(List.of()).isEmpty()) {
      view.cache.routed.put(sql, routed);
    }
    return routed;
  }

  private boolean asksForWarnings(Routed.Part part) {
    return dialect.sessions().hasDiagnostics() && Diagnostics.areAskedBy(part.shape());
  }

  /** A name that is new here may be a view that another process has just put into the catalog. */
  private boolean hasNewerCatalogFor(Routed routed) throws SQLException {
    List<String> unseen = TableGuard.unseen(routed);
    if (unseen.isEmpty()) {
      return false;
    }
    state.diagnostics.saveFromProbe();
    store.refresh(raw);
    // The wrapped driver may send the text as soon as it is prepared.
    TableGuard.check(routed, store, raw);
    if (store.current() != routed.cache().catalog() && imagined == null) {
      return true;
    }
    unseen.forEach(name -> routed.cache().unguarded.put(name, true));
    return false;
  }

  @Override
  public boolean isCurrent(Prepared prepared) throws SQLException {
    Routed routed = (Routed) prepared;
    if (routed.effects().contains(Routed.Effect.NAMES_TABLES)) {
      store.recent(raw);
      TableGuard.check(routed, store, raw);
    }
    checkCounters(routed.parts().get(0));
    state.checkCalls(this, routed);
    return isRoutedForNow(routed);
  }

  private void checkCounters(Routed.Part part) throws SQLException {
    if (countersAreOff && part.effects().contains(Routed.Effect.READS_COUNTERS)) {
      throw Errors.refusal(
          "ROW_COUNT() and FOUND_ROWS() after a statement that the driver finished",
          "Use JDBC's update count, or COUNT(*).");
    }
  }

  @Override
  public void passedThrough(Prepared prepared) {
    state.diagnostics.leaveToServer();
    countersAreOff = false;
    ((Routed) prepared).parts().forEach(state::apply);
  }

  @Override
  public boolean recover(SQLException error) throws SQLException {
    Catalog planned = state.lastCatalog();
    noteFailure(error);
    if (dialect.mayBeStale(error)) {
      state.diagnostics.hold(error);
    }
    return dialect.mayBeStale(error) && store.refresh(raw) != planned;
  }

  @Override
  public List<Result> run(String sql, List<Value> parameters, Control control) throws SQLException {
    return execute(prepare(sql), parameters, control);
  }

  @Override
  public List<Result> execute(Prepared prepared, List<Value> parameters, Control control)
      throws SQLException {
    Routed routed = (Routed) prepared;
    if (routed.parts().size() == 1) {
      return executeOne(routed, List.of(parameters), control);
    }
    List<Result> results = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < routed.parts().size(); i++) {
      Shape shape = routed.parts().get(i).shape();
      // Each statement is routed when its turn comes, since those before it may have changed the
      // catalog.
      for (Result result :
          execute(
              route(shape.text()),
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
    if (part.route() == Routed.Route.UNCHANGED && asksForWarnings(part)) {
      try {
        return state.diagnostics.answer(part.shape(), parameters.get(0), this, control);
      } finally {
        state.apply(part);
      }
    }
    Control.Mark start = control.mark();
    try {
      if (namesStoredDefinition(part) && isUnconfirmed(given.cache())) {
        store.refresh(raw);
      }
      List<Result> results = hinted(given, parameters, control);
      if (part.route() == Routed.Route.UNCHANGED) {
        state.diagnostics.leaveToServer();
      } else {
        state.diagnostics.hold(control, start, null);
      }
      return results;
    } catch (SQLException e) {
      noteFailure(e);
      state.diagnostics.hold(control, start, e);
      throw e;
    }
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

  private List<Result> hinted(Routed routed, List<List<Value>> parameters, Control control)
      throws SQLException {
    Parsed parsed = routed.parts().get(0).parsed();
    Hints hints =
        parsed == null || !dialect.sessions().followsHints()
            ? Hints.NONE
            : parsed.hints(routed.parts().get(0).shape());
    if (hints == Hints.NONE) {
      return untilCurrent(routed, parameters, control);
    }
    Syntax syntax = environment().syntax();
    control.limitTime(hints.timeLimit());
    try {
      return hints.setVariablesFor(
          raw,
          state::forgetSettings,
          () -> {
            if (!environment().syntax().equals(syntax)) {
              throw Errors.refusal(
                  "a hint with an sql_mode that reads quotes, backslashes or || otherwise than the session's",
                  "Keep those modes as the session has them.");
            }
            Result result = untilCurrent(routed, parameters, control).get(0);
            countersAreOff |= !hints.comments().isEmpty();
            return List.of(
                hints.comments().isEmpty()
                    ? result
                    : Executor.settle(result, options.limits(), control));
          });
    } finally {
      control.limitTime(0);
    }
  }

  /** Runs one statement, and plans it again for as long as it meets newer definitions. */
  private List<Result> untilCurrent(Routed given, List<List<Value>> parameters, Control control)
      throws SQLException {
    return Replanning.untilCurrent(control, () -> attempt(given, parameters, control));
  }

  private @Nullable List<Result> attempt(
      Routed given, List<List<Value>> parameters, Control control) throws SQLException {
    Routed routed = isRoutedForNow(given) ? given : route(given.sql());
    Routed.Part part = routed.parts().get(0);
    try {
      List<Result> results = dispatch(part, parameters, control);
      if (results == null) {
        routed.cache().retire();
      }
      return results;
    } catch (SQLException e) {
      boolean repeatable =
          part.route() == Routed.Route.PLANNED || part.route() == Routed.Route.UNCHANGED;
      if (repeatable && dialect.mayBeStale(e) && isOutdated(routed.cache(), part)) {
        return null;
      }
      throw dialect.translate(e);
    } finally {
      state.apply(part);
    }
  }

  private boolean isOutdated(PlanCache cache, Routed.Part part) throws SQLException {
    if (cache.reliesOnFunctions() && !dialect.adds(raw)) {
      cache.retire();
      return true;
    }
    return store.refresh(raw) != cache.catalog()
        || (part.route() == Routed.Route.PLANNED
            && store.confirm(raw, part.tables()) != cache.catalog());
  }

  /** Other clients change plain tables without a trace in the catalog, so a write looks first. */
  private boolean mayRun(Plan plan) throws SQLException {
    if (plan.action() instanceof Plan.Select
        || (plan.plainTables().isEmpty() && plan.plainPartsOf().isEmpty())
        || !isUnconfirmed(plan)) {
      return true;
    }
    SessionState.View view = view();
    return view.confirms(plan)
        && (plan.plainPartsOf().isEmpty()
            || store.confirm(raw, plan.plainPartsOf()) == view.catalog());
  }

  /** A batch counts as one write, so it has each definition confirmed once. */
  private boolean isUnconfirmed(Object definition) {
    return confirmedInBatch == null || confirmedInBatch.add(definition);
  }

  /** Null if the plan is out of date, and nothing has been run. */
  private @Nullable List<Result> dispatch(Routed.Part part, List<List<Value>> sets, Control control)
      throws SQLException {
    List<Value> parameters = sets.get(0);
    Parsed parsed = part.parsed();
    checkCounters(part);
    countersAreOff = part.route() != Routed.Route.UNCHANGED;
    if (parsed != null) {
      List<Executor.Bound> bound = new ArrayList<>(sets.size());
      for (List<Value> set : sets) {
        bound.add(bind(parsed, part.shape().values(set), control));
      }
      Plan plan = bound.get(0).plan();
      if (!mayRun(plan)) {
        return null;
      }
      Control.Mark start = control.mark();
      long before = state.transactions().started();
      Result result =
          bound.size() == 1
              ? Executor.run(plan, bound.get(0).values(), state, control)
              : Executor.insertAll(bound, state, control);
      countersAreOff =
          !Executor.keepsRowCounts(plan)
              || control.mark().timesAsked() != start.timesAsked()
              || state.transactions().started() != before;
      return List.of(dialect.translatesRowErrors() ? TranslatedRows.of(result, dialect) : result);
    }
    if (sets.size() > 1) {
      throw Errors.retry("The table has ceased to be protected");
    }
    return switch (part.route()) {
      case DEFINITION -> List.of(Definitions.run(this, part.shape(), parameters, control));
      case PROCEDURE -> Procedures.compile(part.shape()).run(this, parameters, control.nested());
      default -> Unchanged.run(part.shape().text(), parameters, this, control);
    };
  }

  private Executor.Bound bind(Parsed parsed, List<Value> values, Control control)
      throws SQLException {
    try {
      return new Executor.Bound(parsed.plan(values, view()), values);
    } catch (SQLFeatureNotSupportedException refusal) {
      if (parsed.mentions().variables().isEmpty()) {
        throw refusal;
      }
      // A variable has no type until it is read.
      Inputs inputs = ServerVariables.read(values, parsed.mentions().variables(), this, control);
      return new Executor.Bound(Planner.plan(parsed.statement(), inputs, view()), inputs.values());
    }
  }

  @Override
  public List<Result.Count> executeBatch(
      Prepared prepared, List<List<Value>> batch, Control control) throws SQLException {
    Routed routed = (Routed) prepared;
    Control.Mark start = control.mark();
    countersAreOff = true;
    confirmedInBatch = Collections.newSetFromMap(new IdentityHashMap<>());
    try {
      Batch runner = new Batch(this, routed, control, options.continueBatchOnError());
      return options.rewritesBatches() ? runner.runRewritten(batch) : runner.run(batch);
    } finally {
      confirmedInBatch = null;
      state.diagnostics.hold(control, start, null);
    }
  }

  /** Null if the write has to be run by itself, which is also how its error is found. */
  @Nullable Command batchable(Routed routed, List<Value> parameters, Control control) {
    Routed.Part part = routed.parts().get(0);
    Parsed parsed = part.parsed();
    try {
      if (parsed != null && namesStoredDefinition(part) && isUnconfirmed(routed.cache())) {
        store.refresh(raw);
      }
      Routed current = routed.cache() == view().cache ? routed : route(routed.sql());
      if (current != routed) {
        return batchable(current, parameters, control);
      }
      List<Value> values = part.shape().values(parameters);
      if (parsed == null || routed.parts().size() > 1 || parsed.hints(part.shape()) != Hints.NONE) {
        return null;
      }
      Plan plan = parsed.plan(values, view());
      if (!mayRun(plan)) {
        routed.cache().retire();
        return null;
      }
      return Executor.batchable(plan, values, state, control);
    } catch (SQLException raisedAgainAlone) {
      return null;
    }
  }

  @Override
  public List<Result> send(String sql, List<Value> parameters, Control control)
      throws SQLException {
    return Unchanged.run(sql, parameters, this, control);
  }

  Server server() {
    return state.server();
  }

  @Override
  public Result run(
      Statement statement, Map<String, Value> variables, Set<String> secrets, Control control)
      throws SQLException {
    Inputs inputs = Inputs.named(variables, secrets);
    return run(new CompiledStatement(statement, inputs), inputs.values(), control);
  }

  @Override
  public Compiled compile(Statement statement, Map<String, Value> variables, Set<String> secrets) {
    return new CompiledStatement(statement, Inputs.named(variables, secrets));
  }

  Result run(CompiledStatement statement, List<Value> values, Control control) throws SQLException {
    return Replanning.untilCurrent(control, () -> attempt(statement, values, control));
  }

  private @Nullable Result attempt(CompiledStatement statement, List<Value> values, Control control)
      throws SQLException {
    SessionState.View view = view();
    try {
      Plan plan = statement.plan(values, view);
      if (!mayRun(plan)) {
        view.cache.retire();
        return null;
      }
      try {
        return Executor.run(plan, values, state, control);
      } finally {
        state.ranInRoutine();
      }
    } catch (SQLException e) {
      if (dialect.mayBeStale(e) && store.refresh(raw) != view.catalog()) {
        return null;
      }
      throw e;
    }
  }

  @Override
  public Description describe(
      Statement statement, Map<String, Value> variables, Set<String> secrets) throws SQLException {
    Inputs inputs = Inputs.named(variables, secrets);
    return Descriptions.of(Planner.plan(statement, inputs, view()), inputs);
  }

  @Override
  public Description describe(Prepared prepared, List<Value> parameters) throws SQLException {
    Routed given = (Routed) prepared;
    Routed.Part part = (isRoutedForNow(given) ? given : route(given.sql())).parts().get(0);
    Parsed parsed = part.parsed();
    if (parsed == null) {
      boolean unchanged = part.route() == Routed.Route.UNCHANGED;
      return new Description(
          List.of(),
          Set.of(),
          unchanged ? List.of(part.shape().text()) : List.of(),
          unchanged
              ? List.of()
              : List.of("run the " + part.route().name().toLowerCase(Locale.ROOT)),
          List.of(),
          false);
    }
    List<Value> values = part.shape().values(parameters.subList(0, part.shape().placeholders()));
    return Descriptions.of(parsed.plan(values, view()), Inputs.of(values));
  }

  @Override
  public Runner withCatalog(Catalog catalog) throws SQLException {
    return new EngineSession(raw, dialect, store, options, state, state.imagine(catalog));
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
    return store;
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
