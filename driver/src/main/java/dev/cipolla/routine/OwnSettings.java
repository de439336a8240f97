package dev.cipolla.routine;

import dev.cipolla.cache.BoundedMap;
import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.eval.Environment;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Runner;
import dev.cipolla.schema.Procedure;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a session the sql_mode and collation of a routine, until it is closed. */
public final class OwnSettings implements AutoCloseable {
  /** How the server spells each environment's settings. A trigger would else ask for every row. */
  private static final BoundedMap<Environment, Procedure.Settings> SESSIONS = new BoundedMap<>(64);

  private final Runner runner;
  private @Nullable String back;
  private boolean mayLinger;

  /** Null settings leave the session as it is. */
  public OwnSettings(Runner runner, Procedure.@Nullable Settings own) throws SQLException {
    this.runner = runner;
    if (own == null || own.equals(Procedure.Settings.NONE)) {
      return;
    }
    ServerRoutines server = runner.dialect().schemas().routines(runner.raw()).orElseThrow();
    Environment session = runner.environment();
    Procedure.Settings callers = SESSIONS.get(session);
    if (callers == null) {
      callers = server.settingsOfSession();
      SESSIONS.put(session, callers);
    }
    Procedure.Settings wanted = server.fitted(own, callers);
    ServerRoutines.Difference difference = server.compare(callers, wanted);
    if (difference != ServerRoutines.Difference.NONE) {
      runner.run(server.switchTo(wanted), List.of(), Control.defaults());
      back = server.switchTo(callers);
      mayLinger = difference == ServerRoutines.Difference.IN_QUERIES;
    }
  }

  /** Lets the settings stay for the statement's next row, where its own work would not notice. */
  void linger() {
    String sql = back;
    if (sql != null && mayLinger) {
      runner.nesting().restoreLater(() -> runner.run(sql, List.of(), Control.defaults()));
      back = null;
    }
  }

  @Override
  public void close() throws SQLException {
    if (back != null) {
      runner.run(back, List.of(), Control.defaults());
    }
  }
}
