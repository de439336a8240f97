package dev.cipolla.plan.tree;

import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds what must not reach the server in the clear: protected values, and each constant that flows
 * into or is compared with one. The binder reports terms as it builds them.
 */
public final class Secrets {
  private final Set<Term> constants = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Integer> parameters = new HashSet<>();
  private final Set<Integer> decryptedParameters = new HashSet<>();
  private final Set<Symbol> markedSymbols = new HashSet<>();

  /** Declares that a parameter holds a protected value. */
  public void declare(int parameter) {
    decryptedParameters.add(parameter);
    parameters.add(parameter);
  }

  /** Whether the term's value derives from protected data. */
  public boolean isProtected(Term term) {
    if (term instanceof Term.Ref ref) {
      return ref.symbol().isSecret();
    }
    if (term instanceof Term.Parameter parameter) {
      return decryptedParameters.contains(parameter.index());
    }
    return anyProtected(flows(term));
  }

  public boolean anyProtected(List<Term> terms) {
    return terms.stream().anyMatch(this::isProtected);
  }

  /** Notes a new call, whose operands meet unless they are conditions. */
  public void note(Term.Call call) {
    if (!Terms.isLogic(call.name())) {
      meet(flows(call));
    }
  }

  /** Notes that these terms are compared or combined. */
  public void meet(List<Term> terms) {
    if (anyProtected(terms)) {
      terms.forEach(this::mark);
    }
  }

  /** Makes the constants that flow into the term secret. */
  public void mark(Term term) {
    if (term instanceof Term.Constant constant && constant.value().content() != null) {
      constants.add(term);
    } else if (term instanceof Term.Parameter parameter) {
      parameters.add(parameter.index());
    } else if (term instanceof Term.Ref ref) {
      if (markedSymbols.add(ref.symbol())) {
        ref.symbol().sources().forEach(this::mark);
      }
    } else if (term instanceof Term.Call call
        && call.scalar() != null
        && call.scalar().measures()) {
      // With a plain column among its operands, the server may see its constants.
      call.operands().stream()
          .filter(operand -> Terms.isConstant(call) || !Terms.isConstant(operand))
          .forEach(this::mark);
    } else {
      flows(term).forEach(this::mark);
    }
  }

  /** Whether the column's values flow into, or are compared with, protected ones. */
  public boolean isMarked(Symbol symbol) {
    return markedSymbols.contains(symbol);
  }

  /** Whether a constant or parameter is secret. */
  public boolean isSecret(Term leaf) {
    return leaf instanceof Term.Parameter parameter
        ? isSecret(parameter.index())
        : constants.contains(leaf);
  }

  public boolean isSecret(int parameter) {
    return parameters.contains(parameter);
  }

  /**
   * Whether storing the term's value in the clear would show a protected value or a secret
   * constant.
   */
  public boolean reveals(Term term) {
    return isProtected(term) || carriesSecret(term, new HashSet<>());
  }

  private boolean carriesSecret(Term term, Set<Symbol> seen) {
    if (term instanceof Term.Ref ref) {
      return seen.add(ref.symbol())
          && ref.symbol().sources().stream().anyMatch(source -> carriesSecret(source, seen));
    }
    return isSecret(term) || flows(term).stream().anyMatch(source -> carriesSecret(source, seen));
  }

  private static List<Term> flows(Term term) {
    if (term instanceof Term.Subquery subquery) {
      return subquery.use() == Term.Use.EXISTS
          ? List.of()
          : Stream.concat(subquery.operands().stream(), subquery.outputs().stream()).toList();
    }
    if (term instanceof Term.Call call && !call.operands().isEmpty() && Terms.chooses(call, 0)) {
      return IntStream.range(0, call.operands().size())
          .filter(i -> !Terms.chooses(call, i))
          .mapToObj(call.operands()::get)
          .toList();
    }
    return term.operands();
  }
}
