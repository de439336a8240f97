package dev.cipolla.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement as written. */
public sealed interface Statement {
  record Select(Query query) implements Statement {}

  /**
   * INSERT or REPLACE. The SET form becomes columns and one row.
   *
   * @param columns empty without a column list
   * @param rows empty if there is a {@code query}
   * @param onDuplicate refers to the new row by {@code Call("VALUES", column)}, also where a row
   *     alias was written
   */
  record Insert(
      From.Named table,
      List<String> columns,
      List<List<Expr>> rows,
      @Nullable Query query,
      boolean replace,
      boolean ignore,
      List<Assignment> onDuplicate,
      @Nullable Conflict conflict,
      boolean overridesIdentity)
      implements Statement {
    /** Without ON CONFLICT and OVERRIDING. */
    public Insert(
        From.Named table,
        List<String> columns,
        List<List<Expr>> rows,
        @Nullable Query query,
        boolean replace,
        boolean ignore,
        List<Assignment> onDuplicate) {
      this(table, columns, rows, query, replace, ignore, onDuplicate, null, false);
    }
  }

  /**
   * ON CONFLICT, whose expressions call the new row {@link #NEW_ROW}. It names a key by its columns
   * or by its constraint, or else means all keys.
   *
   * @param assignments none for DO NOTHING
   */
  record Conflict(
      List<String> columns,
      @Nullable String constraint,
      List<Assignment> assignments,
      @Nullable Expr where) {
    public static final String NEW_ROW = "excluded";
  }

  /** A write that gives these items for each row of {@code target} that it writes. */
  record Returning(Statement write, From.Named target, List<Query.Item> items)
      implements Statement {}

  record Update(
      List<Query.Cte> with,
      From from,
      List<Assignment> assignments,
      @Nullable Expr where,
      List<Query.Ordering> orderBy,
      @Nullable Expr limit,
      boolean ignore)
      implements Statement {}

  /** {@code targets} are the exposed names of the tables in {@code from} that lose rows. */
  record Delete(
      List<Query.Cte> with,
      List<String> targets,
      From from,
      @Nullable Expr where,
      List<Query.Ordering> orderBy,
      @Nullable Expr limit,
      boolean ignore)
      implements Statement {}

  record Assignment(Expr.Name column, Expr value) {}
}
