package dev.cipolla.plan.split;

import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Tries to leave window functions to the server: ranks, counts, and totals of plain numbers. */
final class ServerWindows {
  private static final Set<String> RANKS = Set.of("ROW_NUMBER", "RANK", "DENSE_RANK");
  private static final Set<String> TOTALS = Set.of("SUM", "MIN", "MAX");

  private ServerWindows() {}

  /** The stage with the functions' results as further columns; null if one needs the driver. */
  static @Nullable ServerStage apply(List<Relation.WindowCall> calls, ServerStage input)
      throws SQLException {
    ServerStage stage = input.isExact() ? input.opened() : null;
    // The order of a derived table would apply after the windows, not before.
    if (stage == null || stage.block().lock != null || !stage.block().orderBy.isEmpty()) {
      return null;
    }
    Block block = stage.block();
    Map<Term, Remote> results = new HashMap<>();
    Set<String> windows = new HashSet<>();
    for (Relation.WindowCall call : calls) {
      String function = function(call, stage.renderer());
      String window = function == null ? null : window(call, stage);
      if (window == null) {
        return null;
      }
      windows.add(window);
      results.put(call.result().ref(), Remote.Clear.of(function + " OVER (" + window + ")"));
    }
    boolean simple = windows.size() == 1 && !block.joined && !block.derived;
    if (block.correlated || !block.workspace.queries().runsWindows(simple)) {
      return null;
    }
    block.columns.putAll(results);
    // Which of two rows that tie gets which number may change from run to run.
    block.repeatable = false;
    return stage.wrapped(null);
  }

  private static @Nullable String function(Relation.WindowCall call, Renderer renderer)
      throws SQLException {
    String name = call.name();
    if (call.arguments().isEmpty()) {
      return RANKS.contains(name) ? name + "()" : name.equals("COUNT") ? "COUNT(*)" : null;
    }
    Term argument = call.arguments().get(0);
    Remote remote = argument instanceof Term.Ref ? renderer.remote(argument) : null;
    Kind kind = argument.type().kind();
    boolean isNumber = remote instanceof Remote.Clear && (kind.isInteger() || kind == Kind.DECIMAL);
    return remote != null && (name.equals("COUNT") || (TOTALS.contains(name) && isNumber))
        ? name + "(" + remote.value().get() + ")"
        : null;
  }

  private static @Nullable String window(Relation.WindowCall call, ServerStage stage)
      throws SQLException {
    StringJoiner partition = new StringJoiner(", ", "PARTITION BY ", " ").setEmptyValue("");
    for (Term key : call.partitionBy()) {
      if (!stage.block().isConstant(key)) {
        String identity =
            Terms.isUnstable(key) ? null : stage.renderer().comparisons().identity(key);
        if (identity == null) {
          return null;
        }
        partition.add(identity);
      }
    }
    List<String> order = ServerStage.orderBy(call.orderBy(), stage.block(), stage.renderer());
    Relation.Frame frame = call.frame();
    if (order == null || frame.start().offset() != null || frame.end().offset() != null) {
      return null;
    }
    String rows = partition + (order.isEmpty() ? "" : "ORDER BY " + String.join(", ", order));
    boolean whole = order.isEmpty() && !frame.rows();
    return RANKS.contains(call.name()) || whole
        ? rows
        : rows
            + (frame.rows() ? " ROWS" : " RANGE")
            + " BETWEEN "
            + end(frame.start())
            + " AND "
            + end(frame.end());
  }

  private static String end(Relation.Bound bound) {
    return bound.direction() == 0
        ? "CURRENT ROW"
        : bound.direction() < 0 ? "UNBOUNDED PRECEDING" : "UNBOUNDED FOLLOWING";
  }
}
