package dev.cipolla.differential;

import java.util.Arrays;
import java.util.List;

/**
 * A statement to run on both sides.
 *
 * @param ordered whether its ORDER BY fixes the order of all rows
 * @param loose whether MySQL's plan may send it through a temporary table. That decides which of
 *     several equal texts is shown, and the width of a number: Integer or Long, Float or Double.
 */
public record Probe(String sql, List<Object> parameters, boolean ordered, boolean loose) {
  /** Rows are compared in order if the statement ends in an ORDER BY. */
  public static Probe of(String sql, Object... parameters) {
    return new Probe(sql, Arrays.asList(parameters), sql.matches("(?is).*ORDER BY[^)]*"), false);
  }

  @Override
  public String toString() {
    return sql + (parameters.isEmpty() ? "" : " -- " + Arrays.deepToString(parameters.toArray()));
  }
}
