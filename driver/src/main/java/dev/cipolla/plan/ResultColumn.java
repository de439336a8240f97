package dev.cipolla.plan;

import dev.cipolla.value.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a query's result.
 *
 * @param origin the table column that it shows unchanged, if any
 * @param secret whether it derives from protected data
 */
public record ResultColumn(
    String label, SqlType type, boolean nullable, @Nullable Origin origin, boolean secret) {
  public ResultColumn typed(SqlType learned) {
    return new ResultColumn(label, learned, nullable, origin, secret);
  }

  /** {@code table} is the name of the table or view, and {@code alias} what the query calls it. */
  public record Origin(String table, String alias, String column, boolean autoIncrement) {}
}
