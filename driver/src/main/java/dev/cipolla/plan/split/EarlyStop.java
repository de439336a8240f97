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
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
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
    return start(input, keys, limit, false, workspace);
  }

  /** As {@link #head}, for the rows of so many groups. Each key has one value in a group. */
  static Stage groups(
      Stage input, List<Relation.SortKey> keys, Relation.Limit limit, Workspace workspace)
      throws SQLException {
    return start(input, keys, limit, true, workspace);
  }

  /**
   * For a lone MIN or MAX whose order the server knows in part, the rows at that end of its order.
   */
  static Stage extreme(Stage input, Relation.Aggregate aggregate, Workspace workspace)
      throws SQLException {
    Relation.AggregateCall call =
        aggregate.keys().isEmpty() && aggregate.calls().size() == 1
            ? aggregate.calls().get(0)
            : null;
    if (call == null
        || !(call.name().equals("MIN") || call.name().equals("MAX"))
        || !(input instanceof ServerStage read)) {
      return input;
    }
    Term value = call.arguments().get(0);
    Relation.Limit one =
        new Relation.Limit(aggregate.input(), workspace.binding().constant(Value.of(1)), null);
    if (!value.type().members().isEmpty()
        || readToCut(input, one, workspace) == null
        || !(read.renderer().remote(value) instanceof Remote.Encrypted column
            && column.has(Form.OPE)
            && !column.source().cipher(workspace).orderIsExact()
            && !value.type().kind().isBinary())) {
      return input;
    }
    read.block().where.add(column.cell(Form.OPE) + " IS NOT NULL");
    boolean greatest = call.name().equals("MAX");
    return groups(input, List.of(new Relation.SortKey(value, greatest, !greatest)), one, workspace);
  }

  private static Stage start(
      Stage input,
      List<Relation.SortKey> keys,
      Relation.Limit limit,
      boolean groups,
      Workspace workspace)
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
    Supplier<List<String>> identity = read.block().identity;
    if (groups
        && !read.block().joined
        && identity != null
        && served.stream().anyMatch(key -> key.term().type().kind().isText())) {
      // A group shows the spelling of its first row.
      order.addAll(identity.get());
    }
    read.block().orderBy.clear();
    read.block().orderBy.addAll(order);
    read.cutAfter(rows(limit, workspace));
    return new HeadStage(input, served, byPrefix, limit, groups);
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
