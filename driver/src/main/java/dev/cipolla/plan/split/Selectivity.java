package dev.cipolla.plan.split;

import dev.cipolla.plan.Plan;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import java.util.HashSet;
import java.util.Set;

/** What the form of a condition says about how many rows it leaves. */
final class Selectivity {
  private static final Set<Kind> FLAGS = Set.of(Kind.BOOLEAN, Kind.TINYINT, Kind.BIT);

  /** A guess at the number of values that a subquery gives. */
  private static final int FEW = 10;

  private Selectivity() {}

  /**
   * Whether it tests a key, an indexed column or an onion, and not only flags or for inequality.
   */
  static boolean picksFew(Term condition) {
    if (condition.is(Op.OR)) {
      return condition.operands().stream().allMatch(Selectivity::picksFew);
    } else if (condition.is(Op.AND)) {
      return condition.operands().stream().anyMatch(Selectivity::picksFew);
    }
    return !condition.is(Op.NE)
        && !condition.is(Op.NOT)
        && (Terms.hasSubquery(condition)
            || Terms.symbols(condition).stream().anyMatch(Selectivity::findsRows));
  }

  private static boolean findsRows(Symbol symbol) {
    return (symbol.isIndexed() || symbol.isSecret() || !symbol.isColumn())
        && !FLAGS.contains(symbol.type().kind());
  }

  static Plan.Test test(Term condition) {
    Set<Symbol> symbols = new HashSet<>();
    condition.operands().forEach(operand -> symbols.addAll(Terms.symbols(operand)));
    boolean equality = condition.is(Op.EQ) || condition.is(Op.SAME) || condition.is(Op.IN);
    int values =
        condition instanceof Term.Subquery ? FEW : equality ? condition.operands().size() - 1 : 0;
    return symbols.size() == 1
        ? new Plan.Test(symbols.iterator().next().toString(), values)
        : new Plan.Test("", 0);
  }
}
