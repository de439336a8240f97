package dev.cipolla.ddl;

import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.sql.Shape;
import java.sql.SQLException;

/** Runs the statements that define or describe something protected. */
public final class Definitions {
  private Definitions() {}

  /** What turns out to touch nothing protected goes to the server as it is. */
  public static Result run(Runner runner, Shape shape, Control control) throws SQLException {
    throw new UnsupportedOperationException();
  }
}
