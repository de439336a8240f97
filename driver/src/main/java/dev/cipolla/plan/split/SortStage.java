package dev.cipolla.plan.split;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sort in the driver. */
final class SortStage extends Stage {
  private final Stage input;
  private final List<Relation.SortKey> keys;
  private final Relation.@Nullable Limit limit;
  private final Carried columns = new Carried(0, 1);

  /** {@code limit} is the one right above it, if any. */
  SortStage(Stage input, List<Relation.SortKey> keys, Relation.@Nullable Limit limit) {
    super(List.of(input));
    this.input = input;
    this.keys = keys;
    this.limit = limit;
    uses(keys.stream().map(Relation.SortKey::term).toList());
  }

  @Override
  boolean absorb(Term condition, Splitter splitter) throws SQLException {
    return input.absorb(condition, splitter);
  }

  @Override
  @Nullable Evaluator provide(Term term, TermCompiler compiler) throws SQLException {
    return columns.from(input, term, compiler);
  }

  @Override
  Step build(TermCompiler compiler) throws SQLException {
    compiler
        .workspace()
        .notes()
        .step("sort by", keys.stream().map(Relation.SortKey::term).toList());
    List<Step.Order> order = compiler.order(keys, input);
    Step.Slice slice = limit == null ? null : LimitStage.slice(limit, compiler.workspace());
    return new Step.Sort(input.build(compiler), columns.evaluators(), order, slice);
  }

  @Override
  void narrow(Term term, CarriedKeys carried) throws SQLException {
    input.narrow(term, carried);
  }
}
