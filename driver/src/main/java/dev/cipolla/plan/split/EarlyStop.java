package dev.cipolla.plan.split;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.onion.Form;
import dev.cipolla.plan.Run;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Secrets;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets the driver stop reading once it has the rows of a LIMIT that the server cannot apply. The
 * server sorts as far as it can, and sends only the start of that order.
 */
final class EarlyStop {
  /**
   * So many rows beyond the limit are asked for at first, for those that a filter drops or that
   * tie.
   */
  private static final int SPARE_ROWS = 16;

  private EarlyStop() {}

  /** For rows that need no sorting in the driver. */
  static void cut(Stage input, Relation.Limit limit, Workspace workspace) throws SQLException {
    ServerStage read = readToCut(input, limit, workspace);
    if (read != null) {
      read.cutAfter(rows(limit, workspace));
    }
  }

  /** The stage for the driver to sort: the input, or else the start of it that holds the answer. */
  static Stage head(
      Stage input, List<Relation.SortKey> keys, Relation.Limit limit, Workspace workspace)
      throws SQLException {
    ServerStage read = readToCut(input, limit, workspace);
    if (read == null) {
      return input;
    }
    List<String> order = new ArrayList<>();
    List<Relation.SortKey> served = new ArrayList<>();
    Protected byPrefix = null;
    for (int i = 0; i < keys.size() && byPrefix == null; i++) {
      Relation.SortKey key = keys.get(i);
      Term term = inRead(key.term(), read);
      List<String> exact =
          term == null
              ? null
              : ServerStage.orderBy(
                  List.of(new Relation.SortKey(term, key.descending(), key.nullsFirst())),
                  read.block(),
                  read.renderer());
      if (exact != null) {
        order.addAll(exact);
      } else if (term != null
          && read.renderer().remote(term) instanceof Remote.Encrypted column
          && column.has(Form.OPE)
          && term.type().members().isEmpty()
          && key.nullsFirst() != key.descending()) {
        order.add(column.cell(Form.OPE) + (key.descending() ? " DESC" : ""));
        byPrefix = column.source();
      } else {
        break;
      }
      served.add(key);
    }
    if (order.isEmpty()) {
      return input;
    }
    read.block().orderBy.clear();
    read.block().orderBy.addAll(order);
    read.cutAfter(rows(limit, workspace));
    return new HeadStage(input, served, byPrefix, limit);
  }

  private static @Nullable Term inRead(Term term, ServerStage read) {
    Term own = term;
    while (own instanceof Term.Ref ref && !read.covers(own)) {
      own = Terms.aliased(ref);
    }
    return own != null && read.covers(own) && !Terms.isUnstable(own) ? own : null;
  }

  private static @Nullable ServerStage readToCut(
      Stage input, Relation.Limit limit, Workspace workspace) {
    Term count = limit.count();
    Term offset = limit.offset();
    Secrets secrets = workspace.binding().secrets();
    if (count == null
        || secrets.reveals(count)
        || (offset != null && secrets.reveals(offset))
        || workspace.writes()
        || workspace.binding().scans().stream().anyMatch(scan -> scan.lock() != null)
        || !workspace.queries().has(QueryTrait.CUTS_READS_SHORT)) {
      return null;
    }
    ServerStage read = input.drivingRead();
    return read != null && read.block().isOpen() && !read.block().correlated ? read : null;
  }

  private static Evaluator rows(Relation.Limit limit, Workspace workspace) throws SQLException {
    Step.Slice slice = LimitStage.slice(limit, workspace);
    int growth = workspace.takeGrowthSlot();
    return (row, context) -> {
      if (!(Run.of(context).parameter(growth) instanceof Long factor)) {
        return Long.MAX_VALUE;
      }
      double rows = SPARE_ROWS;
      for (Evaluator part : Arrays.asList(slice.count(), slice.offset())) {
        rows +=
            part != null && part.evaluate(row, context) instanceof Number number
                ? Math.abs(number.doubleValue())
                : 0;
      }
      return (long) (rows * factor);
    };
  }
}
