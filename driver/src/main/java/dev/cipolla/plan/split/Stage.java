package dev.cipolla.plan.split;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Op;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A step while it is being planned. Stages above ask it for the values they need and offer it their
 * conditions, so that each ends up as near the server as it can. Then it is built, once.
 */
abstract class Stage {
  final Set<Symbol> symbols = new HashSet<>();

  /** Whether its rows depend on an enclosing query's row, or on a recursion's progress. */
  boolean varies;

  private final List<Stage> inputs;

  Stage(List<Stage> inputs) {
    this.inputs = inputs;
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

  List<Stage> inputs() {
    return inputs;
  }

  /** The read that has every value which the symbol has in this stage, if there is one. */
  @Nullable ServerStage readOf(Symbol symbol) {
    for (Stage input : inputs()) {
      if (input.symbols.contains(symbol)) {
        return input.readOf(symbol);
      }
    }
    return null;
  }

  /** The read whose rows this stage goes through one by one, and gives in their order. */
  @Nullable ServerStage drivingRead() {
    return null;
  }

  /** May leave out the rows of a grouping or union that come after the limit in this order. */
  void keepHead(List<Relation.SortKey> keys, Relation.Limit limit, Workspace workspace)
      throws SQLException {}

  /** The first keys, for as long as the function gives a term for each. */
  static List<Relation.SortKey> leading(
      List<Relation.SortKey> keys, Function<Term, @Nullable Term> below) {
    List<Relation.SortKey> found = new ArrayList<>();
    for (Relation.SortKey key : keys) {
      Term term = below.apply(key.term());
      if (term == null) {
        break;
      }
      found.add(new Relation.SortKey(term, key.descending(), key.nullsFirst()));
    }
    return found;
  }

  /** Whether a condition cannot tell apart the spellings of a text that count as one value. */
  static boolean ignoresSpelling(Term condition) {
    if (Terms.symbols(condition).stream().noneMatch(symbol -> symbol.type().kind().isText())) {
      return true;
    }
    return (condition.is(Op.EQ) || condition.is(Op.IN))
        && condition.operands().get(0) instanceof Term.Ref column
        && condition.operands().stream()
            .skip(1)
            .allMatch(
                item ->
                    Terms.isConstant(item)
                        && item.type().kind().isText()
                        && item.type().coercibility() > column.type().coercibility());
  }

  /** May leave out the rows in which the term equals none of the keys. */
  void narrow(Term term, CarriedKeys keys) throws SQLException {}

  /**
   * Lets each join narrow one side by the other. Call it once all conditions have their places, and
   * before any value is asked for.
   *
   * @param enclosing the stages whose rows this one is run for
   */
  void carryKeys(List<Stage> enclosing) throws SQLException {
    for (Stage input : inputs()) {
      input.carryKeys(enclosing);
    }
  }

  abstract Step build(TermCompiler compiler) throws SQLException;
}
