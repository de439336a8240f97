package dev.cipolla.plan.split;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** GROUP BY, aggregates or DISTINCT in the driver. */
final class AggregateStage extends Stage {
  private Stage input;
  private final Relation.Aggregate aggregate;
  private final List<Symbol> results = new ArrayList<>();
  private final Carried columns;

  AggregateStage(Stage input, Relation.Aggregate aggregate) {
    super(List.of(input));
    this.input = input;
    this.aggregate = aggregate;
    uses(aggregate.keys());
    for (Relation.AggregateCall call : aggregate.calls()) {
      uses(call.arguments());
      uses(call.orderBy().stream().map(Relation.SortKey::term).toList());
      results.add(call.result());
    }
    results.addAll(aggregate.rollup());
    symbols.addAll(results);
    columns = new Carried(results.size(), 1);
  }

  @Override
  boolean absorb(Term condition, Splitter splitter) throws SQLException {
    boolean onKeys =
        !aggregate.keys().isEmpty()
            && aggregate.rollup().isEmpty()
            && !Terms.isUnstable(condition)
            && readsKeys(condition)
            && ignoresSpelling(condition);
    return onKeys && input.absorb(condition, splitter);
  }

  @Override
  @Nullable Evaluator provide(Term term, TermCompiler compiler) throws SQLException {
    if (term instanceof Term.Ref ref) {
      return results.contains(ref.symbol())
          ? Carried.at(results.indexOf(ref.symbol()))
          : columns.from(input, term, compiler);
    }
    // Without keys there is a row even when the input has none.
    return aggregate.keys().isEmpty() ? null : columns.from(input, term, compiler);
  }

  @Override
  Step build(TermCompiler compiler) throws SQLException {
    Notes notes = compiler.workspace().notes();
    if (!aggregate.calls().isEmpty()) {
      notes.step("aggregate", aggregate.calls().stream().map(call -> call.result().ref()).toList());
    }
    if (!aggregate.keys().isEmpty()) {
      notes.step("group by", aggregate.keys());
    }
    compiler.reads().reduceLocally();
    List<Evaluator> keys = new ArrayList<>();
    for (Term key : aggregate.keys()) {
      keys.add(compiler.key(key, input));
    }
    List<Step.Call> calls = new ArrayList<>();
    for (Relation.AggregateCall call : aggregate.calls()) {
      calls.add(call(call, compiler));
    }
    List<Evaluator> rollup =
        aggregate.rollup().isEmpty() ? List.of() : compiler.compile(aggregate.keys(), input);
    return new Step.Aggregate(input.build(compiler), keys, calls, rollup, columns.evaluators());
  }

  private Step.Call call(Relation.AggregateCall call, TermCompiler compiler) throws SQLException {
    if (call.name().equals("GROUPING")) {
      List<Integer> grouped = call.arguments().stream().map(aggregate.keys()::indexOf).toList();
      if (aggregate.rollup().isEmpty() || grouped.contains(-1)) {
        throw aggregate.rollup().isEmpty()
            ? Fault.MISPLACED_AGGREGATE.error("Invalid use of group function")
            : Fault.BAD_GROUPING_ARGUMENT.error("An argument of GROUPING is not in GROUP BY");
      }
      return new Step.Call(null, List.of(), List.of(), List.of(), grouped);
    }
    if (call.aggregator() == null) {
      throw Refusals.unknown(call);
    }
    List<Evaluator> distinct = new ArrayList<>();
    for (Term argument : call.distinct() ? call.arguments() : List.<Term>of()) {
      distinct.add(compiler.key(argument, input));
    }
    List<Step.Order> order = compiler.order(call.orderBy(), input);
    if (order.isEmpty() && call.name().equals("GROUP_CONCAT")) {
      // MySQL finds the distinct values by sorting them, and gives them in that order.
      order = distinct.stream().map(key -> new Step.Order(key, false, true)).toList();
    }
    List<Evaluator> arguments = compiler.arguments(call.name(), call.arguments(), input);
    for (int i = 0; i < distinct.size(); i++) {
      Term argument = call.arguments().get(i);
      if (argument.type().kind() == Kind.DECIMAL) {
        // Distinct values pass through a temporary table, which drops a quotient's hidden decimals.
        arguments.set(i, compiler.settled(argument, argument.type(), input));
      }
    }
    return new Step.Call(call.aggregator(), arguments, distinct, order, List.of());
  }

  @Override
  void narrow(Term term, CarriedKeys keys) throws SQLException {
    if (aggregate.rollup().isEmpty() && aggregate.keys().contains(term)) {
      input.narrow(term, keys);
    }
  }

  private boolean readsKeys(Term term) {
    Kind kind = term.type().kind();
    if (aggregate.keys().contains(term)
        && (term instanceof Term.Ref
            || kind.isInteger()
            || kind == Kind.YEAR
            || kind == Kind.DATE)) {
      return true;
    }
    return term instanceof Term.Call
        ? term.operands().stream().allMatch(this::readsKeys)
        : Terms.symbols(term).stream().allMatch(symbol -> aggregate.keys().contains(symbol.ref()));
  }

  @Override
  void keepHead(List<Relation.SortKey> keys, Relation.Limit limit, Workspace workspace)
      throws SQLException {
    if (aggregate.keys().isEmpty()
        || !aggregate.rollup().isEmpty()
        || aggregate.calls().stream().anyMatch(AggregateStage::dependsOnOrder)) {
      return;
    }
    Set<Symbol> decided = ServerAggregation.decidedBy(aggregate.keys(), workspace);
    List<Relation.SortKey> ofGroups =
        leading(
            keys,
            term ->
                aggregate.keys().contains(term)
                        || (term instanceof Term.Ref ref && decided.contains(ref.symbol()))
                    ? term
                    : null);
    input = EarlyStop.groups(input, ofGroups, limit, workspace);
  }

  /** Sorting the rows would change a list's order, or the rounding of a sum. */
  private static boolean dependsOnOrder(Relation.AggregateCall call) {
    Kind kind = call.result().type().kind();
    return !(kind.isInteger()
        || kind == Kind.DECIMAL
        || call.name().equals("MIN")
        || call.name().equals("MAX")
        || !call.orderBy().isEmpty());
  }
}
