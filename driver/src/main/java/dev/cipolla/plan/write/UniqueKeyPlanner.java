package dev.cipolla.plan.write;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Keys;
import dev.cipolla.plan.Write;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.split.QuerySplit;
import dev.cipolla.plan.split.Workspace;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.TableKeys;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** The unique keys in which the new row of a REPLACE or an upsert may meet an existing row. */
final class UniqueKeyPlanner {
  private final Workspace workspace;
  private final Relation.Scan scan;
  private final Function<Column, Term.Parameter> incoming;
  private final List<List<Column>> keys;
  private final List<Term> conditions = new ArrayList<>();

  UniqueKeyPlanner(
      Workspace workspace, Relation.Scan scan, Function<Column, Term.Parameter> incoming)
      throws SQLException {
    this.workspace = workspace;
    this.scan = scan;
    this.incoming = incoming;
    // The server tries the primary key, then the keys without NULLs, then the others.
    this.keys =
        TableKeys.unique(scan.table()).stream()
            .filter(
                key -> key.stream().allMatch(column -> !column.generated() || column.isComputed()))
            .sorted(Comparator.comparing(key -> key.stream().anyMatch(Column::nullable)))
            .toList();
    Binding binding = workspace.binding();
    for (List<Column> key : keys) {
      List<Term> equal = new ArrayList<>();
      for (Column column : key) {
        equal.add(binding.call(Op.EQ, scan.symbol(column).ref(), incoming.apply(column)));
      }
      conditions.add(binding.connect(Op.AND, equal));
    }
  }

  List<List<Column>> keys() {
    return keys;
  }

  /** For each key, the condition that an existing row has the new row's values in it. */
  List<Term> conditions() {
    return conditions;
  }

  /** The lookup also gives {@code more}, which may read the physical columns in {@code cells}. */
  Write.UniqueKeys plan(List<Term> more, Map<Symbol, String> cells) throws SQLException {
    Binding binding = workspace.binding();
    List<List<Evaluator>> identities = new ArrayList<>();
    for (List<Column> key : keys) {
      identities.add(identity(key, column -> incoming.apply(column).index()));
    }
    Term anyKey =
        keys.isEmpty() ? binding.constant(Value.NULL) : binding.connect(Op.OR, conditions);
    Relation unlocked =
        new Relation.Scan(scan.database(), scan.table(), scan.columns(), cells, null);
    List<Term> outputs = Stream.concat(conditions.stream(), more.stream()).toList();
    return new Write.UniqueKeys(
        identities,
        QuerySplit.of(
                new Relation.Filter(unlocked, Terms.conjuncts(anyKey)), outputs, workspace, false)
            .rows());
  }

  /** What is equal for two rows that agree in the key, whose values are in the slots. */
  List<Evaluator> identity(List<Column> key, ToIntFunction<Column> slots) throws SQLException {
    boolean zeroCounts =
        workspace.binding().schemas().environment().modes().contains("NO_AUTO_VALUE_ON_ZERO");
    List<Evaluator> parts = new ArrayList<>();
    for (Column column : key) {
      Evaluator value = FeedBuilder.read(slots.applyAsInt(column));
      Keys comparable = comparable(column);
      boolean zeroIsGenerated = column.autoIncrement() && !zeroCounts;
      parts.add(
          (row, context) -> {
            Object content = value.evaluate(row, context);
            return zeroIsGenerated && Long.valueOf(0).equals(content)
                ? null
                : comparable.of(content, context);
          });
    }
    return parts;
  }

  /**
   * Under a collation that the driver does not know, only the same spelling is known to be equal.
   */
  private Keys comparable(Column column) throws SQLException {
    try {
      return workspace.binding().semantics().keys(column.type());
    } catch (SQLFeatureNotSupportedException unknown) {
      return (value, context) -> value;
    }
  }
}
