package dev.cipolla.engine;

import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.sql.Shape;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;

/** Routes a connection's SQL, by the shared {@link Router} and by what its session holds. */
final class Routing {
  private final EngineSession session;
  private final SessionState state;

  Routing(EngineSession session, SessionState state) {
    this.session = session;
    this.state = state;
  }

  Routed route(String sql) throws SQLException {
    Routed routed = byCatalog(sql);
    state.whereabouts.requireHome(routed);
    return routed.passesThrough() && needsEngine(routed) ? routed.throughEngine() : routed;
  }

  /** The same SQL, routed again if the catalog or the session's mode has changed. */
  Routed forNow(Routed routed) throws SQLException {
    return isForNow(routed) ? routed : route(routed.sql());
  }

  /** As {@link #forNow}, but it looks at the server first. Call it before each execution. */
  Routed confirmed(Routed routed) throws SQLException {
    saveWhatItReads(routed);
    if (routed.effects().contains(Routed.Effect.NAMES_TABLES)) {
      state.store().recent(state.raw());
      TableGuard.check(routed, state.store(), state.raw());
    }
    boolean current =
        isForNow(routed) && (!routed.isPlain() || routed.passesThrough() != needsEngine(routed));
    Routed now = current ? routed : route(routed.sql());
    state.checkCalls(session, now);
    return now;
  }

  private boolean isForNow(Routed routed) throws SQLException {
    return routed.cache() == (routed.isPlain() ? session.routingView() : session.view()).cache;
  }

  private Routed byCatalog(String sql) throws SQLException {
    boolean several = session.options().allowMultiQueries();
    SessionState.View view = session.routingView();
    Routed routed = view.cache.routed.get(sql);
    if (routed != null && (routed.parts().size() == 1 || routed.passesThrough() || several)) {
      return routed;
    }
    List<Shape> shapes = Shape.split(sql, view.cache.syntax());
    try {
      routed = new Router(view.cache, view).route(sql, shapes, several);
    } catch (SQLFeatureNotSupportedException refusal) {
      SQLException error = SyntaxErrors.judge(refusal, shapes, session);
      if (error.equals(refusal)
          && shapes.size() == 1
          && state.temporaries.release(session, shapes.get(0).words())) {
        return byCatalog(sql);
      }
      throw error;
    }
    saveWhatItReads(routed);
    if (hasNewerCatalogFor(routed)) {
      return byCatalog(sql);
    }
    // A statement with literals is seldom seen twice, and would push out those that are.
    if (routed.placeholders() > 0
        || (shapes.get(0).values(List.of()).isEmpty()
            && routed.parts().get(0).route() != Routed.Route.SESSION)) {
      view.cache.routed.put(sql, routed);
    }
    return routed;
  }

  /** The driver's own queries reset the server's counters and warnings. */
  private void saveWhatItReads(Routed routed) throws SQLException {
    Routed.Part first = routed.parts().get(0);
    if (first.has(Routed.Effect.READS_COUNTERS)
        && (first.route() != Routed.Route.UNCHANGED || !state.variables().isEmpty())) {
      state.counters.save();
    } else if (first.has(Routed.Effect.READS_WARNINGS) && first.route() != Routed.Route.UNCHANGED) {
      state.diagnostics.saveFromProbe();
    }
  }

  /** Whether only the driver knows something that plain statements read. */
  private boolean needsEngine(Routed routed) {
    for (Routed.Part part : routed.parts()) {
      if (part.has(Routed.Effect.READS_WARNINGS)
          || (part.has(Routed.Effect.READS_COUNTERS) && state.counters.areHeld())
          || state.variables().keepFromServer(part)
          || DefinitionStatements.isTemporary(part, routed.cache(), state)) {
        return true;
      }
    }
    return false;
  }

  /** A name that is new here may be a view that another process has just put into the catalog. */
  private boolean hasNewerCatalogFor(Routed routed) throws SQLException {
    List<String> unseen = TableGuard.unseen(routed);
    if (unseen.isEmpty()) {
      return false;
    }
    CatalogStore store = state.store();
    state.diagnostics.saveFromProbe();
    store.refresh(state.raw());
    // The wrapped driver may send the text as soon as it is prepared.
    TableGuard.check(routed, store, state.raw());
    if (store.current() != routed.cache().catalog() && !session.isImagined()) {
      return true;
    }
    unseen.forEach(name -> routed.cache().unguarded.put(name, true));
    return false;
  }
}
