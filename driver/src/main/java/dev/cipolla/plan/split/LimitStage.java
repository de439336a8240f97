package dev.cipolla.plan.split;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** LIMIT and OFFSET in the driver. */
final class LimitStage extends Stage {
  private final Stage input;
  private final Relation.Limit limit;

  LimitStage(Stage input, Relation.Limit limit) {
    super(List.of(input));
    this.input = input;
    this.limit = limit;
  }

  static Step.Slice slice(Relation.Limit limit, Workspace workspace) throws SQLException {
    return new Step.Slice(
        limit.count() == null ? null : TermCompiler.constant(limit.count(), workspace),
        limit.offset() == null ? null : TermCompiler.constant(limit.offset(), workspace));
  }

  @Override
  @Nullable Evaluator provide(Term term, TermCompiler compiler) throws SQLException {
    return input.provide(term, compiler);
  }

  @Override
  Step build(TermCompiler compiler) throws SQLException {
    compiler.workspace().notes().step("limit", List.of());
    compiler.reads().reduceLocally();
    return new Step.Limit(input.build(compiler), slice(limit, compiler.workspace()));
  }
}
