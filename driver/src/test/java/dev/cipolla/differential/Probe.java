package dev.cipolla.differential;

import java.util.Arrays;
import java.util.List;

/**
 * A statement to run on both sides.
 *
 * @param ordered whether its ORDER BY fixes the order of all rows
 * @param folded whether it may show any one of several texts that its collation takes as equal
 */
public record Probe(String sql, List<Object> parameters, boolean ordered, boolean folded) {
  /** Rows are compared in order if the statement ends in an ORDER BY. */
  public static Probe of(String sql, Object... parameters) {
    return new Probe(sql, Arrays.asList(parameters), sql.matches("(?is).*ORDER BY[^)]*"), false);
  }

  @Override
  public String toString() {
    return sql + (parameters.isEmpty() ? "" : " -- " + parameters);
  }
}
