package dev.cipolla.plan.split;

import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Tries to leave window functions to the server: ranks, counts, totals of plain numbers, and the
 * values of other rows.
 */
final class ServerWindows {
  private static final Set<String> RANKS = Set.of("ROW_NUMBER", "RANK", "DENSE_RANK");
  private static final Set<String> SHARES = Set.of("PERCENT_RANK", "CUME_DIST");
  private static final Set<String> SHIFTS = Set.of("LAG", "LEAD");
  private static final Set<String> PICKS = Set.of("FIRST_VALUE", "LAST_VALUE", "NTH_VALUE");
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
    boolean basic = true;
    for (Relation.WindowCall call : calls) {
      String function = function(call, stage.renderer());
      basic &=
          function != null
              && call.frame().start().offset() == null
              && call.frame().end().offset() == null;
      Remote value = function != null ? Remote.Clear.of(function) : further(call, stage.renderer());
      String window = value == null ? null : window(call, stage);
      if (value == null || window == null) {
        return null;
      }
      windows.add(window);
      results.put(
          call.result().ref(), value.optional().through(sql -> sql + " OVER (" + window + ")"));
    }
    boolean simple = basic && windows.size() == 1 && !block.joined && !block.derived;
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
    String start = end(frame.start(), frame, stage.renderer());
    String end = end(frame.end(), frame, stage.renderer());
    if (order == null || start == null || end == null) {
      return null;
    }
    String rows = partition + (order.isEmpty() ? "" : "ORDER BY " + String.join(", ", order));
    boolean whole = order.isEmpty() && !frame.rows();
    boolean framed = call.aggregator() != null || PICKS.contains(call.name());
    return !framed || whole
        ? rows
        : rows + (frame.rows() ? " ROWS" : " RANGE") + " BETWEEN " + start + " AND " + end;
  }

  private static @Nullable String end(Relation.Bound bound, Relation.Frame frame, Renderer renderer)
      throws SQLException {
    if (bound.direction() == 0) {
      return "CURRENT ROW";
    }
    Term offset = bound.offset();
    String distance = offset == null ? "UNBOUNDED" : frame.rows() ? count(offset, renderer) : null;
    return distance == null
        ? null
        : distance + (bound.direction() < 0 ? " PRECEDING" : " FOLLOWING");
  }

  private static @Nullable String count(Term count, Renderer renderer) throws SQLException {
    return (count instanceof Term.Constant || count instanceof Term.Parameter)
            && count.type().kind().isInteger()
        ? renderer.clear(count)
        : null;
  }

  /** The functions that not every server with windows gets right. */
  private static @Nullable Remote further(Relation.WindowCall call, Renderer renderer)
      throws SQLException {
    String name = call.name();
    List<Term> arguments = call.arguments();
    if (arguments.isEmpty()) {
      return SHARES.contains(name) ? Remote.Clear.of(name + "()") : null;
    } else if (name.equals("NTILE")) {
      String tiles = count(arguments.get(0), renderer);
      return tiles == null ? null : Remote.Clear.of("NTILE(" + tiles + ")");
    }
    SqlType type = arguments.get(0).type();
    Remote value =
        arguments.get(0) instanceof Term.Ref ref && ref.symbol().isColumn()
            ? renderer.remote(ref)
            : null;
    boolean isNumber = type.kind().isInteger() || type.kind() == Kind.DECIMAL;
    if (name.equals("AVG")) {
      return isNumber && value instanceof Remote.Clear
          ? value.through(sql -> "AVG(" + sql + ")")
          : null;
    }
    String distance = arguments.size() == 2 ? count(arguments.get(1), renderer) : null;
    if (value == null
        || !(SHIFTS.contains(name) || PICKS.contains(name))
        || (arguments.size() > 1 && distance == null)
        || !(isNumber
            || type.kind() == Kind.VARCHAR
            || type.kind() == Kind.DATE
            || type.kind() == Kind.DATETIME)) {
      return null;
    }
    // Among rows that tie, a second cell might be taken from another row than the first.
    Remote alone =
        value instanceof Remote.Encrypted column
            ? new Remote.Encrypted(column.source(), column.value(), Set.of(), column.cells(), false)
            : value;
    return alone.through(sql -> name + "(" + sql + (distance == null ? "" : ", " + distance) + ")");
  }
}
