package dev.cipolla.plan.split;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Row;
import dev.cipolla.onion.Buckets;
import dev.cipolla.onion.Form;
import dev.cipolla.plan.Run;
import dev.cipolla.plan.tree.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * Narrows the ranges of one conjunction to the buckets that they touch. All bounds of a column make
 * one condition, so that {@code a >= ? AND a < ?} names only the buckets between the two.
 */
final class BucketRanges {
  /** The longest list that every database takes. */
  static final int MOST_LISTED = 1000;

  /** Equals no cell, and keeps a list from being empty. */
  private static final byte[] NO_CELL = {0};

  /** Gives the buckets that one bound leaves. */
  interface Bound {
    Buckets.Span of(Buckets buckets, Row row, Context context) throws SQLException;
  }

  private final Workspace workspace;
  private final Map<String, List<Bound>> bounds = new HashMap<>();

  BucketRanges(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Whether the server has the column's buckets in a form that a list can be compared with. */
  static boolean serve(Remote.Encrypted column) {
    return column.has(Form.BUCKET) && !SqlParts.hasValue(column.cell(Form.BUCKET));
  }

  /**
   * The condition for a column's first bound. Later bounds narrow that one, and give one that is
   * true.
   */
  String add(Remote.Encrypted column, Term constant, Bound bound) throws SQLException {
    String cell = column.cell(Form.BUCKET);
    List<Bound> all = bounds.computeIfAbsent(cell, unused -> new ArrayList<>());
    all.add(bound);
    if (all.size() > 1) {
      return "(1 = 1)";
    }
    Buckets buckets = column.source().cipher(workspace).buckets();
    Evaluator inside =
        (row, context) -> {
          Buckets.Span span = span(all, buckets, row, context);
          return span.hasAtMost(MOST_LISTED) ? padded(buckets.cells(span)) : List.of();
        };
    // Too wide a range leaves out the occupied buckets beyond it. That stays right whatever is
    // written meanwhile.
    String occupied = occupied(column.source());
    boolean locks =
        workspace.writes()
            || workspace.binding().scans().stream().anyMatch(scan -> scan.lock() != null);
    boolean keepsSnapshot = locks && !workspace.binding().schemas().locksMatchesOnly();
    Evaluator outside =
        (row, context) -> {
          Buckets.Span span = span(all, buckets, row, context);
          return padded(
              span.hasAtMost(MOST_LISTED)
                  ? List.of()
                  : Run.of(context).cells(occupied, keepsSnapshot).stream()
                      .filter(stored -> !buckets.isIn(span, stored))
                      .limit(MOST_LISTED)
                      .toList());
        };
    SqlParts parts = workspace.parts();
    return "("
        + cell
        + " IN ("
        + parts.hiddenList(constant, inside, cell)
        + ") AND "
        + cell
        + " NOT IN ("
        + parts.hiddenList(constant, outside, cell)
        + "))";
  }

  private static Buckets.Span span(List<Bound> bounds, Buckets buckets, Row row, Context context)
      throws SQLException {
    Buckets.Span span = buckets.all();
    for (Bound bound : bounds) {
      span = span.and(bound.of(buckets, row, context));
    }
    return span;
  }

  /** Lists have a few lengths only, as each is a statement of its own to prepare. */
  private static List<byte[]> padded(List<byte[]> cells) {
    int length =
        Math.min(
            MOST_LISTED, Math.max(1, Integer.highestOneBit(2 * Math.max(1, cells.size()) - 1)));
    List<byte[]> list = new ArrayList<>(cells);
    list.addAll(
        Collections.nCopies(length - cells.size(), cells.isEmpty() ? NO_CELL : cells.get(0)));
    return list;
  }

  private String occupied(Protected column) {
    UnaryOperator<String> quote = workspace.dialect()::quote;
    String cell = quote.apply(column.storage().open(Form.BUCKET).orElseThrow().name());
    String marker = quote.apply(Objects.requireNonNull(column.table().marker()));
    return "SELECT DISTINCT "
        + cell
        + " FROM "
        + quote.apply(column.table().name())
        + " WHERE "
        + cell
        + " IS NOT NULL AND ("
        + marker
        + " = 0 OR 1 = 1) "
        + workspace.queries().limit(Integer.toString(16 * MOST_LISTED), null);
  }
}
