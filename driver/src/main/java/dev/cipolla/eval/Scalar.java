package dev.cipolla.eval;

import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function or operator, resolved for its argument types.
 *
 * @param compiler null for a function whose type is known but that only the server can compute,
 *     such as NOW()
 * @param stable false if two calls with the same arguments may differ within one statement, as for
 *     RAND()
 * @param measures true if only the server can compute it, and its constants are settings or points
 *     of reference that do not come out in its result
 */
public record Scalar(SqlType type, @Nullable Compiler compiler, boolean stable, boolean measures) {
  public Scalar(SqlType type, @Nullable Compiler compiler, boolean stable) {
    this(type, compiler, stable, false);
  }

  @FunctionalInterface
  public interface Compiler {
    /** Loads the collations that the function needs, or refuses them. */
    Evaluator compile(List<Evaluator> arguments) throws SQLException;
  }

  /** For a function that the server should compute wherever it can. */
  @FunctionalInterface
  public interface Fallback extends Compiler {}

  /**
   * For a function that the driver has the server compute for each row, so that it must get no
   * protected value.
   */
  @FunctionalInterface
  public interface Asking extends Fallback {}
}
