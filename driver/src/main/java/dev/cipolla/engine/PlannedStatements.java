package dev.cipolla.engine;

import dev.cipolla.ddl.TemporaryTables;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Executor;
import dev.cipolla.exec.Result;
import dev.cipolla.plan.Footprint;
import dev.cipolla.plan.Inputs;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.ProtectedValue;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.plan.Write;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.TopLevel;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Plans and runs a connection's queries and writes, each under the catalog that is known now. */
final class PlannedStatements {
  /** A plan with all its inputs. */
  record Bound(Plan plan, Inputs inputs) {}

  private final EngineSession session;
  private final SessionState state;
  private @Nullable Set<Object> confirmedInBatch;
  private long boundAt;

  PlannedStatements(EngineSession session, SessionState state) {
    this.session = session;
    this.state = state;
  }

  /** Adds the user variables to the inputs, and finds or makes the plan. */
  Bound bind(Parsed statement, Inputs given) throws SQLException {
    Parsed parsed = statement;
    if (session.isImagined()) {
      return bindAsItIs(parsed, given);
    }
    TemporaryTables temporaries = state.temporaries;
    if (state.hasTemporaryTables()) {
      temporaries.noteUse(tablesOf(parsed));
    }
    while (true) {
      try {
        return bindAsItIs(parsed, given);
      } catch (ProtectedValue refusal) {
        if (!temporaries.protect(session, refusal.table(), refusal.column())) {
          throw refusal;
        }
      } catch (SQLFeatureNotSupportedException refusal) {
        if (temporaries.isEmpty() || !temporaries.release(session, tablesOf(parsed))) {
          throw refusal;
        }
      }
      // The catalog has changed, and other connections may share the statement's plans.
      parsed = new Parsed(TopLevel.of(parsed.statement()));
    }
  }

  private void noteWrite(Parsed parsed) {
    if (state.hasTemporaryTables() && !(parsed.statement() instanceof Statement.Select)) {
      state.temporaries.noteWrite(tablesOf(parsed), parsed.statement() instanceof Statement.Delete);
    }
  }

  private static Set<String> tablesOf(Parsed parsed) {
    return parsed.mentions().tables().stream()
        .map(table -> table.name().toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  private Bound bindAsItIs(Parsed parsed, Inputs given) throws SQLException {
    SessionState.View view = session.view();
    boundAt = System.nanoTime();
    HeldVariables variables = state.variables();
    Inputs inputs = variables.addTo(given, parsed.mentions());
    if (given.keepsDigits() && given.variables().isEmpty()) {
      // In a SET outside a routine, the server would compute what mixes its variables with
      // constants, and so see those.
      inputs = variables.addAllTo(inputs, parsed.mentions());
    }
    while (true) {
      try {
        Plan plan = parsed.plan(inputs, view);
        variables.noteUse(inputs, plan);
        return new Bound(plan, inputs);
      } catch (SQLFeatureNotSupportedException refusal) {
        Inputs more = variables.addAllTo(inputs, parsed.mentions());
        more = more.equals(inputs) ? HeldVariables.withBareNulls(inputs, parsed.mentions()) : more;
        if (more.equals(inputs)) {
          throw refusal;
        }
        inputs = more;
      }
    }
  }

  Bound bind(Routed.Part part, Parsed parsed, List<Value> parameters) throws SQLException {
    List<Value> values = part.shape().values(parameters);
    return bind(parsed, new Inputs(values, Map.of(), Set.of(), !parsed.into().isEmpty()));
  }

  /**
   * Runs the application's statement. There is one set of parameters, except for an INSERT that
   * takes the rows of all. Null if the plan is out of date, and nothing has been run.
   */
  @Nullable Result run(Routed.Part part, Parsed parsed, List<List<Value>> sets, Control control)
      throws SQLException {
    state.locks.check(parsed.mentions());
    List<Executor.Bound> all = new ArrayList<>(sets.size());
    for (List<Value> set : sets) {
      Bound bound = bind(part, parsed, set);
      all.add(new Executor.Bound(bound.plan(), bound.inputs().values()));
    }
    Plan plan = all.get(0).plan();
    if (!mayRun(plan)) {
      return null;
    }
    beforePrograms(part);
    List<Value> values = all.get(0).values();
    if (plan.action() instanceof Plan.Select) {
      return ItemLabels.apply(query(parsed, plan, values, control), part.shape());
    }
    state.counters.found(Counters.UNKNOWN);
    return all.size() == 1
        ? Executor.run(plan, values, state, control)
        : Executor.insertAll(all, state, control);
  }

  private void beforePrograms(Routed.Part part) throws SQLException {
    if (!state.variables().isEmpty()) {
      state.variables().beforePrograms(ServerPrograms.Start.of(part));
    }
  }

  private Result query(Parsed parsed, Plan plan, List<Value> values, Control control)
      throws SQLException {
    Counters counters = state.counters;
    counters.found(Counters.UNKNOWN);
    Page page = parsed.page();
    Result.Rows rows =
        (Result.Rows)
            Executor.run(
                plan,
                values,
                state,
                page != null || !parsed.into().isEmpty() ? control.nested() : control);
    if (state.dialect().translatesRowErrors()) {
      rows = (Result.Rows) TranslatedRows.of(rows, state.dialect());
    }
    if (page != null) {
      Page.Taken taken = page.take(rows, values, state.limits(), control);
      rows = taken.rows();
      counters.found(taken.all());
    } else if (rows.cursor().total() >= 0 && control.maxRows() == 0) {
      counters.found(Page.foundRows(parsed.statement(), values, rows.cursor().total()));
    } else if (Executor.keepsRowCounts(plan)) {
      counters.found(Counters.ON_SERVER);
    }
    if (!parsed.into().isEmpty()) {
      return store(rows, parsed.into(), control);
    }
    // The variables must have their values when the statement returns, even if rows are streamed.
    return parsed.mentions().assigned().isEmpty()
        ? rows
        : Executor.settle(rows, state.limits(), control);
  }

  /** SELECT ... INTO. */
  Result store(Result.Rows rows, List<String> variables, Control control) throws SQLException {
    try (Cursor cursor = rows.cursor()) {
      if (rows.columns().size() != variables.size()) {
        throw Fault.SET_COLUMN_COUNT.error(
            "The used SELECT statements have a different number of columns");
      } else if (!cursor.next()) {
        SQLException none =
            Fault.NO_DATA.error("No data - zero rows fetched, selected, or processed");
        control.warn(new SQLWarning(none.getMessage(), none.getSQLState(), none.getErrorCode()));
        state.counters.found(0);
        return Result.Count.NONE;
      }
      for (int i = 0; i < variables.size(); i++) {
        ResultColumn column = rows.columns().get(i);
        state
            .variables()
            .set(variables.get(i), new Value(column.type(), cursor.get(i)), column.secret());
      }
      if (cursor.next()) {
        throw Fault.TOO_MANY_ROWS.error("Result consisted of more than one row");
      }
      state.counters.found(1);
      return new Result.Count(1, List.of());
    }
  }

  /** Runs a statement that has no text of its own, such as a routine's. */
  Result run(CompiledStatement statement, List<Value> values, Control control) throws SQLException {
    return Replanning.untilCurrent(control, () -> attempt(statement, values, control));
  }

  private @Nullable Result attempt(CompiledStatement statement, List<Value> values, Control control)
      throws SQLException {
    SessionState.View view = session.view();
    try {
      Parsed parsed = statement.parsed(view);
      Bound bound = bind(parsed, statement.inputs(values));
      if (!mayRun(bound.plan())) {
        view.cache.retire();
        return null;
      }
      if (!state.variables().isEmpty()) {
        state.variables().beforePrograms(ServerPrograms.Start.of(parsed));
      }
      try {
        return Executor.run(bound.plan(), bound.inputs().values(), state, control);
      } finally {
        state.ranInRoutine();
        noteWrite(parsed);
      }
    } catch (SQLException e) {
      if (state.dialect().mayBeStale(e) && state.store().refresh(state.raw()) != view.catalog()) {
        return null;
      }
      throw e;
    }
  }

  /** Null if the write has to be run by itself, which is also how its error is found. */
  Executor.@Nullable Bound forBatch(Routed.Part part, List<Value> parameters) throws SQLException {
    Parsed parsed = part.parsed();
    if (parsed == null
        || parsed.hints(part.shape()) != Hints.NONE
        || part.has(Routed.Effect.READS_COUNTERS)
        || part.has(Routed.Effect.READS_WARNINGS)
        || !parsed.mentions().assigned().isEmpty()) {
      return null;
    }
    state.locks.check(parsed.mentions());
    Bound bound = bind(part, parsed, parameters);
    if (!mayRun(bound.plan())) {
      session.view().cache.retire();
      return null;
    }
    beforePrograms(part);
    noteWrite(parsed);
    return new Executor.Bound(bound.plan(), bound.inputs().values());
  }

  /** Other clients change plain tables without a trace in the catalog, so a write looks first. */
  private boolean mayRun(Plan plan) throws SQLException {
    Plan.Explanation told = plan.explanation();
    if (session.options().refusesWholeTables() && !told.wholeTables().isEmpty()) {
      throw Errors.refusal(
          "to fetch all of "
              + String.join(" and ", told.wholeTables())
              + ", as cipolla.wholeTables is 'refuse'",
          told.hints().isEmpty()
              ? "Add a condition on an indexed column."
              : "Add a condition on an indexed column, or add to the policy "
                  + String.join("; ", told.hints())
                  + ".");
    }
    if (!plan.footprint().serverFunctions().isEmpty()
        && !session.view().cache.routines.areCurrent(session, plan.footprint().serverFunctions())) {
      return false;
    }
    // No marker column stands for a trigger or a function.
    if (plan.footprint().runsRoutines()
        && (plan.action() instanceof Write
            || plan.footprint().routines() == Footprint.Routines.WRITE)
        && !state.nesting().isActive()
        && !state.locks.areHeld()
        && isUnconfirmed(plan.footprint())
        && session.view().catalog() != state.store().refresh(state.raw())) {
      return false;
    }
    if (plan.action() instanceof Plan.Select
        || (plan.plainTables().isEmpty() && plan.plainPartsOf().isEmpty())
        || !isUnconfirmed(plan)) {
      return true;
    }
    SessionState.View view = session.view();
    return view.confirms(plan, boundAt)
        && (plan.plainPartsOf().isEmpty()
            || state.store().confirm(state.raw(), plan.plainPartsOf()) == view.catalog());
  }

  /**
   * A batch, or a statement with its triggers, counts as one write, so it has each definition
   * confirmed once.
   */
  boolean isUnconfirmed(Object definition) {
    return (confirmedInBatch == null || confirmedInBatch.add(definition))
        && state.nesting().isFirstUse(definition);
  }

  <T> T asOneWrite(Context.Loader<T> batch) throws SQLException {
    Set<Object> outer = confirmedInBatch;
    confirmedInBatch = Collections.newSetFromMap(new IdentityHashMap<>());
    try {
      return batch.load();
    } finally {
      confirmedInBatch = outer;
    }
  }
}
