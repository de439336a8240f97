package dev.cipolla.plan.split;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A step while it is being planned. Stages above ask it for the values they need and offer it their
 * conditions, so that each ends up as near the server as it can. Then it is built, once.
 */
abstract class Stage {
  final Set<Symbol> symbols = new HashSet<>();

  /** Whether its rows depend on an enclosing query's row, or on a recursion's progress. */
  boolean varies;

  Stage(List<Stage> inputs) {
    for (Stage input : inputs) {
      symbols.addAll(input.symbols);
      varies |= input.varies;
    }
  }

  /** Notes the terms that the stage evaluates. */
  final void uses(Collection<? extends Term> terms) {
    varies |= !terms.stream().allMatch(this::covers);
  }

  final boolean covers(Term term) {
    return symbols.containsAll(Terms.symbols(term));
  }

  /**
   * How to get a term that the stage covers from its rows. For other terms than its symbols this is
   * null unless the server computes them.
   */
  abstract @Nullable Evaluator provide(Term term, TermCompiler compiler) throws SQLException;

  /** Takes on a condition that it covers, if it can do better than a filter above it would. */
  boolean absorb(Term condition, Splitter splitter) throws SQLException {
    return false;
  }

  abstract Step build(TermCompiler compiler) throws SQLException;
}
