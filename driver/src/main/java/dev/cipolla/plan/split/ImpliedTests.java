package dev.cipolla.plan.split;

import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, for a test that hides a column from its onions, a weaker one that shows it. */
record ImpliedTests(Binding binding) {
  private static final Set<String> CASE_CHANGES = Set.of("UPPER", "UCASE", "LOWER", "LCASE");

  /** A condition that is true wherever this one is; null if none is known. */
  @Nullable Term of(Term.Call test) throws SQLException {
    List<Term> operands = test.operands();
    if (!test.isComputable()) {
      return null;
    } else if (test.is("IS TRUE")) {
      return Terms.isCondition(operands.get(0)) ? operands.get(0) : null;
    } else if (test.is("IF") || test.is(Op.CASE)) {
      return operands.size() == 3
              && Terms.isCondition(operands.get(0))
              && Terms.isConstant(operands.get(0))
              && test.type().kind().isInteger()
          ? choice(operands.get(0), operands.get(1), operands.get(2))
          : null;
    } else if (!binding.followsTypes(test)) {
      return null;
    } else if (test.is(Op.BETWEEN) && Terms.isConstant(operands.get(0))) {
      return halves(operands.get(0), operands.get(1), operands.get(2));
    }
    Term bytewise = test.is(Op.EQ) ? asText(operands.get(0), operands.get(1)) : null;
    return bytewise != null
        ? bytewise
        : test.is(Op.EQ)
                || Terms.isOrdering(test.name())
                || test.is(Op.LIKE)
                || test.is(Op.IN)
                || test.is(Op.BETWEEN)
            ? withoutDefault(test)
            : null;
  }

  private Term choice(Term condition, Term then, Term otherwise) throws SQLException {
    Term fails = binding.call(Op.NOT, binding.call("IS TRUE", condition));
    return binding.call(
        Op.OR,
        Terms.isCondition(then) ? binding.call(Op.AND, condition, then) : condition,
        Terms.isCondition(otherwise) ? binding.call(Op.AND, fails, otherwise) : fails);
  }

  /**
   * The ends of a period that a constant lies in, where each compares alone as it does with both.
   */
  private @Nullable Term halves(Term value, Term low, Term high) throws SQLException {
    List<Term> all = List.of(value, low, high);
    List<Term> parts = new ArrayList<>();
    if (comparesAsOneType(low, all)) {
      parts.add(binding.call(Op.LE, low, value));
    }
    if (comparesAsOneType(high, all)) {
      parts.add(binding.call(Op.GE, high, value));
    }
    return parts.isEmpty() ? null : binding.connect(Op.AND, parts);
  }

  /** Whether the term is compared with each of the others in the same way as with all of them. */
  static boolean comparesAsOneType(Term term, List<Term> others) {
    return others.stream()
        .map(Term::type)
        .allMatch(
            other ->
                term.type().kind().hasDate()
                    ? other.kind().hasDate() || other.kind().isText()
                    : isExact(term.type()) && isExact(other));
  }

  private static boolean isExact(SqlType type) {
    return type.kind().isInteger() || type.kind() == Kind.DECIMAL;
  }

  /** Texts of one encoding that have the same bytes are equal under every collation. */
  private @Nullable Term asText(Term left, Term right) throws SQLException {
    List<Term> texts =
        Stream.of(left, right)
            .map(
                term ->
                    term instanceof Term.Call call
                            && call.is("CAST")
                            && "BINARY".equals(call.option())
                        ? call.operands().get(0)
                        : term)
            .toList();
    boolean unicode =
        texts.stream()
            .map(Term::type)
            .allMatch(
                type ->
                    type.kind().isText()
                        && type.members().isEmpty()
                        && String.valueOf(type.collation()).startsWith("utf8mb4"));
    return unicode
            && !texts.equals(List.of(left, right))
            && texts.get(0) instanceof Term.Ref
            && Terms.isConstant(texts.get(1))
            && texts.get(1).type().coercibility() > texts.get(0).type().coercibility()
        ? binding.call(Op.EQ, null, texts)
        : null;
  }

  /** {@code COALESCE(a, b)} is {@code a} unless that is NULL. */
  private @Nullable Term withoutDefault(Term.Call test) throws SQLException {
    for (int i = 0; i < (test.is(Op.IN) || test.is(Op.BETWEEN) ? 1 : 2); i++) {
      Term operand = test.operands().get(i);
      boolean changesCase = operand instanceof Term.Call call && CASE_CHANGES.contains(call.name());
      Term inner = changesCase ? operand.operands().get(0) : operand;
      if ((inner.is("COALESCE") || inner.is("IFNULL"))
          && !(test.is(Op.LIKE) && isExact(inner.type()))
          && keepsValue(inner, test.operands().get(i == 0 ? 1 : 0))) {
        Term first = inner.operands().get(0);
        List<Term> operands = new ArrayList<>(test.operands());
        operands.set(i, changesCase ? ((Term.Call) operand).with(List.of(first)) : first);
        return binding.call(
            Op.OR,
            binding.call(Op.IS_NULL, first),
            binding.call(test.name(), test.option(), operands));
      }
    }
    return null;
  }

  /** Whether the first choice compares with the other term as the whole call does. */
  private static boolean keepsValue(Term call, Term other) {
    Term first = call.operands().get(0);
    SqlType type = first.type();
    if (isExact(type)) {
      return isExact(call.type()) && isExact(other.type());
    } else if (Terms.isConstant(first)) {
      return other instanceof Term.Ref
          && call.operands().subList(1, call.operands().size()).equals(List.of(other))
          && type.kind().isText()
          && other.type().kind().isText()
          && other.type().members().isEmpty()
          && type.coercibility() > other.type().coercibility();
    }
    return type.kind().isText()
        && type.members().isEmpty()
        && call.type().kind().isText()
        && other.type().kind().isText()
        && Objects.equals(type.collation(), call.type().collation())
        && type.coercibility() == call.type().coercibility();
  }
}
