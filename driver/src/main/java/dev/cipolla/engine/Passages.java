package dev.cipolla.engine;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.schema.Names;
import dev.cipolla.sql.StatementKind;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets statements pass to the wrapped driver. One that turns out to name something that another
 * client has just protected is routed again, and runs once more.
 */
record Passages(EngineSession session, SessionState state, Routing routing) {
  <T> T submit(Routed given, Submission<T> submission) throws SQLException {
    Routed routed = routing.confirmed(given);
    if (routed.passesThrough() && isCall(routed)) {
      // Another process may just have replaced the procedure by one that takes protected values.
      routed = afresh(routed);
    }
    submission.routed(routed);
    if (!routed.passesThrough()) {
      return submission.manage(routed);
    }
    if (isCall(routed)) {
      state.serverProcedures.requireCallee(session, routed.parts().get(0).shape());
    }
    boolean oneStep = routed.parts().size() == 1 && !isCall(routed);
    Routed next;
    try {
      T answer = pass(routed, submission);
      if (!showsCiphertext(routed, submission)) {
        return answer;
      }
      submission.discard();
      next = afresh(routed);
      if (next.passesThrough() || !oneStep) {
        throw Errors.refusal(
            "a result that shows the stored form of a protected table",
            "Connect to that table's database, and query the table by its own name.");
      }
    } catch (SQLException e) {
      if (!recover(e) || !oneStep) {
        throw e;
      }
      next = routing.confirmed(routed);
      if (!submission.mayRepeat(e, next)) {
        throw e;
      }
    }
    submission.routed(next);
    return next.passesThrough() ? pass(next, submission) : submission.manage(next);
  }

  /** Has the wrapped driver prepare SQL that passes through, which may reach the server at once. */
  Routed open(Routed routed, Session.Opener opener) throws SQLException {
    try {
      if (routed.passesThrough()) {
        opener.open(routed);
      }
      return routed;
    } catch (SQLException e) {
      if (!recover(e)) {
        throw e;
      }
      Routed next = routing.confirmed(routed);
      if (next.passesThrough()) {
        opener.open(next);
      }
      return next;
    }
  }

  /** Null unless all are writes of plain tables, which cannot change each other's routes. */
  <T> @Nullable T passWrites(List<String> statements, Context.Loader<T> send) throws SQLException {
    List<Routed> all = new ArrayList<>();
    try {
      for (String sql : statements) {
        Routed routed = routing.confirmed(routing.route(sql));
        if (!routed.passesThrough()
            || routed.parts().get(0).shape().kind() != StatementKind.WRITE) {
          return null;
        }
        all.add(routed);
      }
      for (Routed routed : all) {
        beforeSending(routed);
      }
    } catch (SQLException failsInItsTurn) {
      return null;
    }
    try {
      return all.isEmpty() ? null : send.load();
    } catch (SQLException e) {
      recover(e);
      throw e;
    } finally {
      all.forEach(this::passed);
    }
  }

  private <T> T pass(Routed routed, Submission<T> submission) throws SQLException {
    beforeSending(routed);
    try {
      return submission.pass(routed);
    } finally {
      passed(routed);
    }
  }

  private void beforeSending(Routed routed) throws SQLException {
    for (Routed.Part part : routed.parts()) {
      state.variables().beforeSending(part);
      state.catalogs.before(part.shape());
    }
  }

  private void passed(Routed routed) {
    state.diagnostics.leaveToServer();
    for (Routed.Part part : routed.parts()) {
      state.counters.leaveToServer(part);
      state.apply(part);
    }
  }

  private Routed afresh(Routed routed) throws SQLException {
    if (routed.effects().contains(Routed.Effect.READS_COUNTERS)) {
      state.counters.save();
    }
    state.store().refresh(state.raw());
    return routing.confirmed(routed);
  }

  private boolean recover(SQLException error) {
    try {
      return session.recover(error);
    } catch (SQLException also) {
      if (!also.equals(error)) {
        error.addSuppressed(also);
      }
      return false;
    }
  }

  private static boolean isCall(Routed routed) {
    return routed.verb().equals("CALL");
  }

  /** Only a "*" or TABLE still succeeds on a table that was protected since this client looked. */
  private static boolean showsCiphertext(Routed routed, Submission<?> submission)
      throws SQLException {
    boolean mayShowAll =
        routed.sql().indexOf('*') >= 0 || routed.parts().get(0).shape().words().contains("table");
    ResultSetMetaData columns = mayShowAll ? submission.passedColumns() : null;
    for (int i = 1; columns != null && i <= columns.getColumnCount(); i++) {
      if (Names.isMarker(columns.getColumnLabel(i))) {
        return true;
      }
    }
    return false;
  }
}
