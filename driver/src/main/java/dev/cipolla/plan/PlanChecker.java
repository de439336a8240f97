package dev.cipolla.plan;

import dev.cipolla.error.Errors;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks a finished plan for protected values in the clear. It shares no logic with the analysis
 * that the planner relies on: it finds each statement in the plan itself, and looks only at what
 * that sends.
 */
public final class PlanChecker {
  private static final ClassValue<List<Method>> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
          return Stream.of(type.getRecordComponents()).map(RecordComponent::getAccessor).toList();
        }
      };

  private final List<Term> shown = new ArrayList<>();
  private final Set<Object> hidden = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Integer> hiddenParameters;

  private PlanChecker(Set<Integer> protectedParameters) {
    hiddenParameters = new HashSet<>(protectedParameters);
  }

  /** {@code protectedParameters} are those that the caller knows to hold protected values. */
  public static void check(Plan plan, Set<Integer> protectedParameters) throws SQLException {
    PlanChecker checker = new PlanChecker(protectedParameters);
    checker.hiddenParameters.addAll(plan.secretParameters());
    checker.walk(plan.action());
    checker.walk(plan.serverValues());
    checker.walk(plan.returning());
    for (Term term : checker.shown) {
      if (checker.isHidden(term)) {
        throw Errors.refusal(
            "a statement that would show the server a protected value, or one that it also gets encrypted",
            "Use separate parameters for protected and plain columns.");
      }
    }
  }

  /**
   * Whether the server would see a constant of the statement's text, other than NULL, 0 and 1. The
   * first so many parameters are the application's, and the others were lifted from the text.
   */
  public static boolean showsConstants(Plan plan, int placeholders) {
    PlanChecker checker = new PlanChecker(Set.of());
    checker.walk(plan.action());
    checker.walk(plan.serverValues());
    checker.walk(plan.returning());
    return checker.shown.stream()
        .anyMatch(term -> Terms.contains(term, part -> isTelling(part, placeholders)));
  }

  private static boolean isTelling(Term term, int placeholders) {
    if (term instanceof Term.Constant constant) {
      Object content = constant.value().content();
      return content != null && !content.equals(0L) && !content.equals(1L);
    }
    return term instanceof Term.Parameter parameter && parameter.index() >= placeholders;
  }

  /** Follows every component of every record, so that no new part of a plan can be overlooked. */
  private void walk(@Nullable Object part) {
    if (part instanceof ServerSql statement) {
      shown.addAll(statement.literals());
      statement.bindings().forEach(argument -> note(argument.label()));
    } else if (part instanceof Collection<?> parts) {
      parts.forEach(this::walk);
    } else if (part instanceof Map<?, ?> parts) {
      walk(parts.values());
    } else if (part instanceof Optional<?> optional) {
      walk(optional.orElse(null));
    } else if (part instanceof Record
        && part.getClass().getPackage().equals(Plan.class.getPackage())) {
      for (Method component : COMPONENTS.get(part.getClass())) {
        try {
          walk(component.invoke(part));
        } catch (ReflectiveOperationException e) {
          throw new IllegalStateException("Cannot read " + component, e);
        }
      }
    }
  }

  private void note(ServerSql.Label label) {
    if (label instanceof ServerSql.Encrypted encrypted) {
      hide(encrypted.term());
    } else if (label instanceof ServerSql.Clear clear) {
      shown.add(clear.term());
    } else if (label instanceof ServerSql.Outcome outcome
        && !(Terms.isCondition(outcome.condition()) && Terms.isConstant(outcome.condition()))) {
      shown.add(outcome.condition());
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
