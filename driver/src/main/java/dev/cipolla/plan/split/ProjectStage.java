package dev.cipolla.plan.split;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values that the driver computes, at most once for each row. */
final class ProjectStage extends Stage {
  private final Stage input;
  private final Map<Symbol, Term> definitions;
  private final Carried columns = new Carried(0, 1);

  ProjectStage(Stage input, Map<Symbol, Term> definitions) {
    super(List.of(input));
    this.input = input;
    this.definitions = definitions;
    uses(definitions.values());
    symbols.addAll(definitions.keySet());
  }

  /**
   * The term on the input's symbols, or null if that would evaluate something a second time that
   * may differ, or very many times.
   */
  private @Nullable Term below(Term term) {
    if (!Inlining.fits(term, definitions)) {
      return null;
    }
    Term inlined =
        Terms.replace(
            term, part -> part instanceof Term.Ref ref ? definitions.get(ref.symbol()) : null);
    return input.covers(inlined) && !Terms.isUnstable(inlined) ? inlined : null;
  }

  @Override
  boolean absorb(Term condition, Splitter splitter) throws SQLException {
    Term inlined = below(condition);
    return inlined != null && input.absorb(inlined, splitter);
  }

  @Override
  @Nullable Evaluator provide(Term term, TermCompiler compiler) throws SQLException {
    Term definition = term instanceof Term.Ref ref ? definitions.get(ref.symbol()) : null;
    if (definition != null) {
      Evaluator known = term.type().kind() == Kind.OPAQUE ? null : columns.known(term);
      return known != null ? known : columns.remember(term, compiler.compile(definition, input));
    }
    Term inlined = below(term);
    return inlined == null ? null : columns.from(input, inlined, compiler);
  }

  @Override
  Step build(TermCompiler compiler) throws SQLException {
    return new Step.Project(input.build(compiler), columns.evaluators());
  }

  @Override
  @Nullable ServerStage drivingRead() {
    return input.drivingRead();
  }

  @Override
  void narrow(Term term, CarriedKeys keys) throws SQLException {
    Term inlined = below(term);
    if (inlined != null) {
      input.narrow(Terms.unconverted(inlined), keys);
    }
  }

  @Override
  void keepHead(List<Relation.SortKey> keys, Relation.Limit limit, Workspace workspace)
      throws SQLException {
    input.keepHead(leading(keys, this::below), limit, workspace);
  }
}
