package dev.cipolla.plan.split;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says why the driver has to compute an expression, when it cannot. */
final class Refusals {
  private static final int NAMED_COLUMNS = 3;

  private Refusals() {}

  /** The evaluator of a call, whose refusal of a rare value then names the call. */
  static Evaluator naming(Term.Call call, Evaluator evaluator) {
    return (row, context) -> {
      try {
        return evaluator.evaluate(row, context);
      } catch (Unknown.RareValue rare) {
        throw rare.in(Terms.describe(call), reason(List.of(call)));
      }
    };
  }

  /** Names the innermost part that the driver does not know, as those around it lack a type. */
  static SQLException unknown(Term term) {
    return unknown(term, term);
  }

  private static SQLException unknown(Term part, Term whole) {
    for (Term inner : parts(part)) {
      if (inner.type().kind() == Kind.OPAQUE
          && !(inner instanceof Term.Ref ref && ref.symbol().isColumn())) {
        return unknown(inner, whole);
      }
    }
    if (part instanceof Term.Call call && call.is(Term.Call.VERBATIM)) {
      return refusal(Terms.describe(whole), "the type of " + call.option(), List.of(whole));
    }
    if (part instanceof Term.Parameter) {
      return refusal(
          Terms.describe(whole), "the type of one of its variables or parameters", List.of(whole));
    }
    String described = Terms.describe(part);
    String name =
        part instanceof Term.Call call ? call.name() : described.replaceFirst("\\(.*", "");
    return refusal(described, name + " of " + kinds(parts(part)), List.of(whole));
  }

  /** For an aggregate function that the driver does not know. */
  static SQLException unknown(Relation.AggregateCall call) {
    return call.arguments().stream()
        .filter(argument -> argument.type().kind() == Kind.OPAQUE && argument instanceof Term.Call)
        .findFirst()
        .map(Refusals::unknown)
        .orElseGet(
            () ->
                refusal(
                    call.result().toString(),
                    call.name() + " of " + kinds(call.arguments()),
                    call.arguments()));
  }

  private static SQLException refusal(String construct, String missing, List<Term> terms) {
    return Errors.refusal(
        construct + ": " + reason(terms) + ", and the driver does not know " + missing,
        "Compute it in the application, or pass its value as a parameter.");
  }

  private static String kinds(List<Term> terms) {
    return terms.isEmpty()
        ? "no arguments"
        : terms.stream()
            .limit(8)
            .map(term -> term.type().kind().name())
            .collect(Collectors.joining(", "));
  }

  /** What a term's value is made of. */
  private static List<Term> parts(Term term) {
    if (term instanceof Term.Subquery subquery) {
      return Stream.concat(subquery.operands().stream(), subquery.outputs().stream()).toList();
    }
    return term instanceof Term.Ref ref ? ref.symbol().sources() : term.operands();
  }

  private static String reason(List<Term> terms) {
    Set<String> columns = new LinkedHashSet<>();
    Set<Symbol> seen = new HashSet<>();
    Deque<Term> open = new ArrayDeque<>(terms);
    while (!open.isEmpty() && columns.size() < NAMED_COLUMNS) {
      Term term = open.poll();
      if (!(term instanceof Term.Ref ref) || (ref.symbol().isSecret() && seen.add(ref.symbol()))) {
        if (term instanceof Term.Ref && parts(term).isEmpty()) {
          columns.add(Terms.describe(term));
        }
        open.addAll(parts(term));
      }
    }
    return columns.isEmpty()
        ? "it meets data that the policy protects, so the server cannot compute it"
        : "the policy protects "
            + String.join(" and ", columns)
            + ", so the server cannot compute it";
  }
}
