package dev.cipolla.engine;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.sql.SessionStatement;
import java.sql.SQLException;

/**
 * Follows USE. A connection may leave its database only while that protects nothing, and only for
 * one without a catalog.
 */
final class Whereabouts {
  private final SessionState state;
  private boolean away;

  Whereabouts(SessionState state) {
    this.state = state;
  }

  static SQLException refusal() {
    return Errors.refusal(
        "a switch to another database, which has a catalog of its own",
        "Open a connection to that database.");
  }

  /** Does the work that takes the connection to a database, if it may go there. */
  <T> T moveTo(String database, Context.Loader<T> work) throws SQLException {
    SessionState.View view = state.routingView();
    Dialect dialect = view.dialect();
    boolean home = dialect.foldTableName(database).equals(dialect.foldTableName(view.database()));
    if (!home
        && (view.cache.protectsAnything()
            || dialect.schemas().catalogTable().exists(state.raw(), database))) {
      throw refusal();
    }
    T result = work.load();
    away = !home;
    return result;
  }

  /** Names would be taken for those of the connection's own database. */
  void requireHome(Routed routed) throws SQLException {
    if (away
        && routed.cache().protectsAnything()
        && !(routed.parts().get(0).tree() instanceof SessionStatement.Use)) {
      throw Errors.refusal(
          "a statement in another database, now that the connection's own has protected columns",
          "Open a new connection.");
    }
  }

  void noteReturn() {
    away = false;
  }
}
