package dev.cipolla.plan.split;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.tree.Term;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Conditions that the driver applies. */
final class FilterStage extends Stage {
  private final Stage input;
  private final List<Term> conditions = new ArrayList<>();

  FilterStage(Stage input, Term condition) {
    super(List.of(input));
    this.input = input;
    conditions.add(condition);
  }

  @Override
  boolean absorb(Term condition, Splitter splitter) throws SQLException {
    return input.absorb(condition, splitter) || conditions.add(condition);
  }

  @Override
  @Nullable Evaluator provide(Term term, TermCompiler compiler) throws SQLException {
    return input.provide(term, compiler);
  }

  @Override
  Step build(TermCompiler compiler) throws SQLException {
    compiler.workspace().notes().step("filter", conditions);
    List<Evaluator> checks = compiler.conditions(conditions, input);
    return new Step.Filter(input.build(compiler), checks);
  }

  @Override
  @Nullable ServerStage drivingRead() {
    return input.drivingRead();
  }

  @Override
  void narrow(Term term, CarriedKeys keys) throws SQLException {
    input.narrow(term, keys);
  }
}
