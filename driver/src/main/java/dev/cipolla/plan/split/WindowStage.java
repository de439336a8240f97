package dev.cipolla.plan.split;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Window functions in the driver. */
final class WindowStage extends Stage {
  private Stage input;
  private final List<Relation.WindowCall> calls;
  private final List<Symbol> results;
  private final Carried columns;

  WindowStage(Stage input, List<Relation.WindowCall> calls) {
    super(List.of(input));
    this.input = input;
    this.calls = calls;
    for (Relation.WindowCall call : calls) {
      uses(call.arguments());
      uses(call.partitionBy());
      uses(call.orderBy().stream().map(Relation.SortKey::term).toList());
    }
    results = calls.stream().map(Relation.WindowCall::result).toList();
    symbols.addAll(results);
    columns = new Carried(calls.size(), 1);
  }

  @Override
  @Nullable Evaluator provide(Term term, TermCompiler compiler) throws SQLException {
    int result = term instanceof Term.Ref ref ? results.indexOf(ref.symbol()) : -1;
    return result >= 0 ? Carried.at(result) : columns.from(input, term, compiler);
  }

  @Override
  Step build(TermCompiler compiler) throws SQLException {
    compiler.workspace().notes().step("compute", results.stream().map(Symbol::ref).toList());
    List<Step.WindowFunction> functions = new ArrayList<>();
    for (Relation.WindowCall call : calls) {
      List<Evaluator> arguments = new ArrayList<>();
      for (Term argument : call.arguments()) {
        boolean isResult =
            call.aggregator() == null && !call.name().equals("NTILE") && arguments.size() != 1;
        arguments.add(
            columns.add(
                isResult
                    ? compiler.settled(argument, call.result().type(), input)
                    : compiler.operand(argument, input)));
      }
      List<Relation.SortKey> partition =
          call.partitionBy().stream().map(term -> new Relation.SortKey(term, false, true)).toList();
      Relation.Frame frame = call.frame();
      functions.add(
          new Step.WindowFunction(
              call.name(),
              call.aggregator(),
              arguments,
              order(partition, compiler),
              order(call.orderBy(), compiler),
              frame.rows(),
              edge(frame.start(), call, compiler),
              edge(frame.end(), call, compiler)));
    }
    return new Step.Window(input.build(compiler), functions, columns.evaluators());
  }

  private List<Step.Order> order(List<Relation.SortKey> keys, TermCompiler compiler)
      throws SQLException {
    return compiler.order(keys, input).stream()
        .map(
            order ->
                new Step.Order(columns.add(order.key()), order.descending(), order.nullsFirst()))
        .toList();
  }

  private Step.Edge edge(Relation.Bound bound, Relation.WindowCall call, TermCompiler compiler)
      throws SQLException {
    Term offset = bound.offset();
    if (offset == null || call.frame().rows()) {
      return new Step.Edge(
          bound.direction(), offset == null ? null : compiler.compile(offset, this), null);
    }
    Term key = call.orderBy().get(0).term();
    return new Step.Edge(
        bound.direction(),
        columns.add(compiler.key(offset, key, input)),
        columns.add(compiler.key(key, offset, input)));
  }

  @Override
  void narrow(Term term, CarriedKeys keys) throws SQLException {
    if (partitionsBy(term)) {
      input.narrow(term, keys);
    }
  }

  private boolean partitionsBy(Term term) {
    return calls.stream().allMatch(call -> call.partitionBy().contains(term));
  }

  @Override
  boolean absorb(Term condition, Splitter splitter) throws SQLException {
    keepFirstRanks(condition, splitter.workspace());
    return !Terms.isUnstable(condition)
        && Terms.symbols(condition).stream().allMatch(symbol -> partitionsBy(symbol.ref()))
        && ignoresSpelling(condition)
        && input.absorb(condition, splitter);
  }

  /** A page by row number needs no rows after its last. */
  private void keepFirstRanks(Term condition, Workspace workspace) throws SQLException {
    Relation.WindowCall call = calls.get(0);
    if (calls.size() > 1
        || !call.partitionBy().isEmpty()
        || !(call.name().equals("ROW_NUMBER") || call.name().equals("RANK"))
        || !workspace.queries().has(QueryTrait.CUTS_READS_SHORT)
        || Stream.of(Op.LE, Op.LT, Op.EQ, Op.BETWEEN).noneMatch(condition::is)
        || !Terms.unconverted(condition.operands().get(0)).equals(call.result().ref())) {
      return;
    }
    Term last = condition.operands().get(condition.operands().size() - 1);
    if (Terms.isConstant(last) && Terms.isComputable(last) && last.type().kind().isInteger()) {
      Binding binding = workspace.binding();
      Term zero = binding.constant(Value.of(0));
      Term count = binding.call("GREATEST", binding.call("COALESCE", last, zero), zero);
      input =
          EarlyStop.head(
              input,
              call.orderBy(),
              new Relation.Limit(new Relation.Single(), count, null),
              workspace);
    }
  }
}
