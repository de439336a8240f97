package dev.cipolla.routine;

import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.eval.Environment;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Runner;
import dev.cipolla.schema.Procedure;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a session the sql_mode and collation of a procedure, until it is closed. */
public final class OwnSettings implements AutoCloseable {
  private final Runner runner;
  private @Nullable String back;

  /** Null settings leave the session as it is. */
  public OwnSettings(Runner runner, Procedure.@Nullable Settings own) throws SQLException {
    this.runner = runner;
    if (own != null && !areThoseOf(runner.environment(), own)) {
      ServerRoutines server = runner.dialect().schemas().routines(runner.raw()).orElseThrow();
      String callers = server.switchTo(server.settingsOfSession());
      if (!callers.equals(server.switchTo(own))) {
        runner.run(server.switchTo(own), List.of(), Control.defaults());
        back = callers;
      }
    }
  }

  private static boolean areThoseOf(Environment session, Procedure.Settings own) {
    return session.collation().equals(own.collation())
        && session
            .modes()
            .equals(
                Stream.of(own.sqlMode().split(",", -1))
                    .filter(mode -> !mode.isEmpty())
                    .collect(Collectors.toSet()));
  }

  @Override
  public void close() throws SQLException {
    if (back != null) {
      runner.run(back, List.of(), Control.defaults());
    }
  }
}
