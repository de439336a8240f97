package dev.cipolla.engine;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.dialect.StepwiseDdl;
import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.routine.Procedures;
import dev.cipolla.sql.SessionStatement;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.StatementKind;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Hands one statement to what runs it, and again if it was planned for an older catalog. */
final class Attempts {
  private static final int LOOKS_AT_CHANGE = 100;
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(50);

  private final EngineSession session;
  private final SessionState state;
  private final Routing routing;
  private final PlannedStatements planned;

  Attempts(EngineSession session, SessionState state, Routing routing, PlannedStatements planned) {
    this.session = session;
    this.state = state;
    this.routing = routing;
    this.planned = planned;
  }

  /** Runs one statement, and plans it again for as long as it meets newer definitions. */
  List<Result> untilCurrent(Routed given, List<List<Value>> parameters, Control control)
      throws SQLException {
    return Replanning.untilCurrent(control, () -> attempt(given, parameters, control));
  }

  private @Nullable List<Result> attempt(
      Routed given, List<List<Value>> parameters, Control control) throws SQLException {
    Routed routed = routing.forNow(given);
    Routed.Part part = routed.parts().get(0);
    boolean isFirst =
        state.dialect().sessions().stage(state.raw()) == SessionDialect.Stage.NOT_BEGUN;
    try {
      state.catalogs.before(part.shape());
      List<Result> results = dispatch(part, parameters, control);
      if (results == null) {
        routed.cache().retire();
      }
      return results;
    } catch (SQLFeatureNotSupportedException refusal) {
      throw SyntaxErrors.judge(refusal, List.of(part.shape()), session);
    } catch (SQLException e) {
      boolean repeatable =
          part.route() == Routed.Route.PLANNED || part.route() == Routed.Route.UNCHANGED;
      if (repeatable
          && state.dialect().mayBeStale(e)
          && canAsk(isFirst)
          && isOutdated(routed.cache(), part)) {
        return null;
      }
      throw state.locks.explain(state.dialect().translate(e));
    } finally {
      state.apply(part);
    }
  }

  /** An aborted transaction answers nothing, but one that has done nothing else can begin again. */
  boolean canAsk(boolean isFirst) throws SQLException {
    if (!session.isAborted()) {
      return true;
    }
    session.store().doubt();
    if (isFirst) {
      state.raw().rollback();
    }
    return isFirst;
  }

  /** Where a change takes several statements, the table fits no catalog until the last has run. */
  Catalog settledCatalog() throws SQLException {
    CatalogStore store = session.store();
    Catalog catalog = store.refresh(state.raw());
    boolean stepwise = state.dialect().schemas().writer() instanceof StepwiseDdl;
    for (int i = 0; stepwise && i < LOOKS_AT_CHANGE && store.isUnsettled(); i++) {
      LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
      catalog = store.refresh(state.raw());
    }
    return catalog;
  }

  private boolean isOutdated(PlanCache cache, Routed.Part part) throws SQLException {
    if (cache.reliesOnFunctions() && !state.dialect().adds(state.raw())) {
      cache.retire();
      return true;
    }
    return settledCatalog() != cache.catalog()
        || (part.route() == Routed.Route.PLANNED
            && session.store().confirm(state.raw(), part.tables()) != cache.catalog());
  }

  /** Null if the plan is out of date, and nothing has been run. */
  private @Nullable List<Result> dispatch(Routed.Part part, List<List<Value>> sets, Control control)
      throws SQLException {
    List<Value> parameters = sets.get(0);
    Parsed parsed = treeToPlan(part, parameters);
    if (parsed != null) {
      Result result = planned.run(part, parsed, sets, control);
      return result == null ? null : List.of(result);
    } else if (sets.size() > 1) {
      throw Errors.retry("The table has ceased to be protected");
    }
    SessionStatement tree = part.tree();
    if (tree != null
        && (part.route() == Routed.Route.SESSION
            || (state.variables().keepFromServer(part)
                && (tree instanceof SessionStatement.Assignments
                    || tree instanceof SessionStatement.Do)))) {
      return new SessionStatements(session, state).run(part, tree, parameters, control);
    }
    if (DefinitionStatements.isTemporary(part, session.routingView().cache, state)) {
      return new DefinitionStatements(session, state).run(part, parameters, control);
    }
    return switch (part.route()) {
      case DEFINITION -> define(part, parameters, control);
      case PROCEDURE -> Procedures.compile(part.shape()).run(session, parameters, control.nested());
      default -> session.sendAsWritten(part, parameters, control);
    };
  }

  /**
   * The tree of a planned statement, or of one on plain tables that names held variables. Null if
   * the driver cannot plan that, and the server may have their values.
   */
  @Nullable Parsed treeToPlan(Routed.Part part, List<Value> parameters) throws SQLException {
    if (part.route() != Routed.Route.UNCHANGED
        || !part.readsOrWritesRows()
        || !state.variables().keepFromServer(part)) {
      return part.parsed();
    }
    try {
      Parsed parsed = session.view().cache.parsedForVariables.get(part.shape().key());
      if (parsed == null) {
        parsed = new Parsed(part.shape().parseTopLevel());
        session.view().cache.parsedForVariables.put(part.shape().key(), parsed);
      }
      planned.bind(part, parsed, parameters);
      return parsed;
    } catch (SQLException e) {
      if (state.variables().anyProtected(part.variables())) {
        throw e;
      }
      return null;
    }
  }

  /** Where definitions can be rolled back, the table and the catalog change in one transaction. */
  private List<Result> define(Routed.Part part, List<Value> parameters, Control control)
      throws SQLException {
    Shape shape = part.shape();
    Context.Loader<List<Result>> work =
        () -> {
          state.catalogs.before(shape);
          return new DefinitionStatements(session, state).run(part, parameters, control);
        };
    boolean atomic =
        state.catalogs.apply()
            && shape.kind() == StatementKind.DEFINITION
            && !shape.words().contains("concurrently");
    return atomic ? state.transactions().atomically(work) : work.load();
  }
}
