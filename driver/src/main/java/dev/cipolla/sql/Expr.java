package dev.cipolla.sql;

import dev.cipolla.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as written. Parentheses and unary plus leave no node. */
public sealed interface Expr {
  record Literal(Value value) implements Expr {}

  /** A placeholder or a lifted literal, numbered from 0 as in {@link Shape#values}. */
  record Parameter(int index) implements Expr {}

  /** A column: {@code c}, {@code t.c} or {@code db.t.c}, unquoted. */
  record Name(List<String> parts) implements Expr {}

  /** A user or system variable, as written. */
  record Variable(String text) implements Expr {}

  /** DEFAULT in place of a value to be stored. */
  record Default() implements Expr {}

  /**
   * An operator ({@link Op}) or a function, named in upper case.
   *
   * @param option the part that is no expression, in upper case: the unit of DATE_ADD and DATE_SUB
   *     (date, amount; also for {@code d + INTERVAL n DAY}), EXTRACT, TIMESTAMPADD and
   *     TIMESTAMPDIFF; BOTH, LEADING or TRAILING of TRIM (text, then what to remove); the type of
   *     CAST, as in {@code DECIMAL(10,2)}, {@code SIGNED} or {@code CHAR}; the name after COLLATE,
   *     or after USING in CONVERT
   */
  record Call(String name, @Nullable String option, List<Expr> arguments) implements Expr {
    public static Call of(String name, Expr... arguments) {
      return new Call(name, null, List.of(arguments));
    }
  }

  /** An aggregate function. {@code COUNT(*)} has no arguments. */
  record Aggregate(
      String name,
      boolean distinct,
      List<Expr> arguments,
      List<Query.Ordering> orderBy,
      @Nullable String separator)
      implements Expr {}

  /** An aggregate or window function with OVER. Named windows are written out. */
  record Windowed(
      String name,
      List<Expr> arguments,
      List<Expr> partitionBy,
      List<Query.Ordering> orderBy,
      @Nullable Frame frame)
      implements Expr {}

  /** What follows OVER, or AS in a WINDOW clause. */
  record Window(List<Expr> partitionBy, List<Query.Ordering> orderBy, @Nullable Frame frame) {}

  /** ROWS or RANGE between two bounds. */
  record Frame(boolean rows, Bound start, Bound end) {}

  /**
   * One end of a frame.
   *
   * @param direction -1 for PRECEDING, 0 for CURRENT ROW, 1 for FOLLOWING
   * @param offset null for UNBOUNDED and CURRENT ROW
   * @param unit set if the offset is an INTERVAL
   */
  record Bound(int direction, @Nullable Expr offset, @Nullable String unit) {}

  /** A row constructor of two or more values. */
  record Row(List<Expr> values) implements Expr {}

  record Subquery(Query query) implements Expr {}

  record Exists(Query query) implements Expr {}

  /** {@code left comparison ANY|ALL (query)}. IN is {@code = ANY}. */
  record Quantified(Expr left, String comparison, boolean all, Query query) implements Expr {}
}
