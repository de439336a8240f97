package dev.cipolla.plan;

import dev.cipolla.error.Errors;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Checks a finished plan for protected values in the clear. It shares no logic with the analysis
 * that the planner relies on: it looks only at what each statement sends.
 */
public final class PlanChecker {
  private final Set<Object> hidden = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Integer> hiddenParameters;

  private PlanChecker(Set<Integer> protectedParameters) {
    hiddenParameters = new HashSet<>(protectedParameters);
  }

  public static void check(List<ServerSql> statements, Set<Integer> protectedParameters)
      throws SQLException {
    PlanChecker checker = new PlanChecker(protectedParameters);
    statements.forEach(statement -> statement.hidden().forEach(checker::hide));
    for (ServerSql statement : statements) {
      for (Term term : statement.shown()) {
        if (checker.isHidden(term)) {
          throw Errors.refusal(
              "a statement that would show the server a value that it also gets encrypted",
              "Use separate parameters for protected and plain columns.");
        }
      }
    }
  }

  private void hide(Term term) {
    if (term instanceof Term.Parameter parameter) {
      hiddenParameters.add(parameter.index());
    } else if (term instanceof Term.Constant constant && constant.value().content() != null) {
      hidden.add(term);
    }
    values(term).forEach(this::hide);
  }

  private boolean isHidden(Term term) {
    if (term instanceof Term.Parameter parameter) {
      return hiddenParameters.contains(parameter.index());
    }
    return hidden.contains(term)
        || (term instanceof Term.Ref ref && ref.symbol().isSecret())
        || values(term).anyMatch(this::isHidden);
  }

  private static Stream<Term> values(Term term) {
    return term instanceof Term.Call call
        ? IntStream.range(0, call.operands().size())
            .filter(i -> !Terms.chooses(call, i))
            .mapToObj(call.operands()::get)
        : Stream.empty();
  }
}
