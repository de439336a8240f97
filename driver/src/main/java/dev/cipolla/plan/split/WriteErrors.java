package dev.cipolla.plan.split;

import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.value.Kind;
import java.util.List;
import java.util.Set;

/** Keeps the errors of a write's conditions, which the SELECT that reads its rows would hide. */
final class WriteErrors {
  private static final Set<String> DIVISIONS = Set.of("/", "DIV", "%", "MOD");
  private static final Set<String> OVERFLOWING = Set.of("+", "-", "*");

  private WriteErrors() {}

  /**
   * Whether the server must not filter by the condition: it may divide by zero, or drop a row on
   * which an earlier condition of the driver's fails. An index saves such rows in the database too.
   */
  static boolean needDriver(Term condition, List<Term> earlier, Binding binding) {
    if (!Terms.isComputable(condition) || !binding.testsInWrittenOrder(condition)) {
      return false;
    }
    return Terms.contains(condition, WriteErrors::mayDivideByZero)
        || (Terms.symbols(condition).stream().noneMatch(Symbol::isIndexed)
            && earlier.stream().anyMatch(term -> Terms.contains(term, WriteErrors::mayFail)));
  }

  private static boolean mayFail(Term term) {
    return mayDivideByZero(term)
        || (term instanceof Term.Call call
            && OVERFLOWING.contains(call.name())
            && call.type().kind() == Kind.BIGINT
            && call.type().unsigned());
  }

  private static boolean mayDivideByZero(Term term) {
    return term instanceof Term.Call call
        && DIVISIONS.contains(call.name())
        && !(call.operands().get(1) instanceof Term.Constant divisor
            && divisor.value().content() instanceof Number number
            && number.doubleValue() != 0);
  }
}
