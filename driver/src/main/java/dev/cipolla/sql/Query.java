package dev.cipolla.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query as written.
 *
 * @param lock a locking clause in upper case, as in {@code FOR UPDATE SKIP LOCKED}
 */
public record Query(
    List<Cte> with,
    Body body,
    List<Ordering> orderBy,
    @Nullable Expr limit,
    @Nullable Expr offset,
    @Nullable String lock) {
  /** Starts the names of the columns that a rewriting adds, which {@code *} leaves out. */
  public static final String UNLISTED = "cipolla unlisted ";

  public static Query of(Body body) {
    return new Query(List.of(), body, List.of(), null, null, null);
  }

  /** A common table expression; {@code recursive} if its WITH says so. */
  public record Cte(String name, List<String> columns, Query query, boolean recursive) {}

  /** A sort key; {@code nullsFirst} is null unless it was written. */
  public record Ordering(Expr key, boolean descending, @Nullable Boolean nullsFirst) {}

  public sealed interface Body {}

  /**
   * One SELECT.
   *
   * @param from null without FROM, and for DUAL
   * @param windows those of the WINDOW clause, whether or not a function uses them
   */
  public record Select(
      boolean distinct,
      List<Item> items,
      @Nullable From from,
      @Nullable Expr where,
      List<Expr> groupBy,
      boolean rollup,
      @Nullable Expr having,
      List<Expr.Window> windows,
      List<Expr> distinctOn)
      implements Body {
    /** Without DISTINCT ON. */
    public Select(
        boolean distinct,
        List<Item> items,
        @Nullable From from,
        @Nullable Expr where,
        List<Expr> groupBy,
        boolean rollup,
        @Nullable Expr having,
        List<Expr.Window> windows) {
      this(distinct, items, from, where, groupBy, rollup, having, windows, List.of());
    }

    /** Without a WINDOW clause. */
    public Select(
        boolean distinct,
        List<Item> items,
        @Nullable From from,
        @Nullable Expr where,
        List<Expr> groupBy,
        boolean rollup,
        @Nullable Expr having) {
      this(distinct, items, from, where, groupBy, rollup, having, List.of());
    }
  }

  public record SetOperation(SetKind kind, boolean all, Body left, Body right) implements Body {}

  /** A query in parentheses. */
  public record Nested(Query query) implements Body {}

  public enum SetKind {
    UNION,
    INTERSECT,
    EXCEPT
  }

  public sealed interface Item {}

  /** {@code *} or {@code table.*}. */
  public record Star(@Nullable String table) implements Item {}

  /** {@code label} is the alias, or else what the database would label the expression. */
  public record Single(Expr expr, String label, boolean aliased) implements Item {}
}
