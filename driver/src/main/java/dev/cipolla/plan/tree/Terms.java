package dev.cipolla.plan.tree;

import dev.cipolla.sql.Op;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Questions about terms, and rewrites that keep their meaning. */
public final class Terms {
  private static final Map<String, String> MIRRORED =
      Map.of(
          Op.EQ, Op.EQ, Op.NE, Op.NE, Op.SAME, Op.SAME, Op.LT, Op.GT, Op.LE, Op.GE, Op.GT, Op.LT,
          Op.GE, Op.LE);
  private static final Map<String, String> NEGATED =
      Map.of(Op.EQ, Op.NE, Op.NE, Op.EQ, Op.LT, Op.GE, Op.LE, Op.GT, Op.GT, Op.LE, Op.GE, Op.LT);
  private static final Set<String> LOGIC =
      Set.of(Op.AND, Op.OR, Op.NOT, "XOR", "IS TRUE", "IS FALSE");
  private static final Set<String> TESTS = Set.of(Op.BETWEEN, Op.IN, Op.LIKE, Op.IS_NULL, "REGEXP");

  private static final int LONGEST_DESCRIPTION = 200;

  private Terms() {}

  public static boolean isComparison(String name) {
    return MIRRORED.containsKey(name);
  }

  public static boolean isOrdering(String name) {
    return isComparison(name) && !mirrored(name).equals(name);
  }

  /** Whether the operands of this call are conditions. */
  public static boolean isLogic(String name) {
    return LOGIC.contains(name);
  }

  public static boolean isCondition(Term term) {
    return term instanceof Term.Call call
        ? isLogic(call.name()) || isComparison(call.name()) || TESTS.contains(call.name())
        : term instanceof Term.Subquery subquery && subquery.use() != Term.Use.VALUE;
  }

  /** Whether the operand only chooses between the call's other operands. */
  public static boolean chooses(Term.Call call, int operand) {
    return call.is(Op.CASE)
        ? operand % 2 == 0 && operand < call.operands().size() - 1
        : (call.is("IF") || call.is(Term.Call.IF_PRESENT) || call.is(Term.Call.APART))
            && operand == 0;
  }

  /** The comparison that holds when the operands change places. */
  public static String mirrored(String comparison) {
    return Objects.requireNonNull(MIRRORED.get(comparison));
  }

  public static String negated(String comparison) {
    return Objects.requireNonNull(NEGATED.get(comparison));
  }

  public static boolean contains(Term term, Predicate<Term> test) {
    if (test.test(term)) {
      return true;
    }
    for (Term operand : term.operands()) {
      if (contains(operand, test)) {
        return true;
      }
    }
    return false;
  }

  /** How many parts the term has, with each column counting as {@code columns} says. */
  public static long size(Term term, ToLongFunction<Symbol> columns) {
    long size = term instanceof Term.Ref ref ? columns.applyAsLong(ref.symbol()) : 1;
    if (term instanceof Term.Subquery subquery) {
      size += subquery.outer().stream().mapToLong(columns).sum();
    }
    for (Term operand : term.operands()) {
      size += size(operand, columns);
    }
    return size;
  }

  public static boolean hasSubquery(Term term) {
    return contains(term, part -> part instanceof Term.Subquery);
  }

  public static boolean isUnstable(Term term) {
    return contains(
        term,
        part -> part instanceof Term.Call call && call.scalar() != null && !call.scalar().stable());
  }

  /** True if the value is the same for all rows. */
  public static boolean isConstant(Term term) {
    return !contains(term, part -> part instanceof Term.Ref || part instanceof Term.Subquery)
        && !isUnstable(term);
  }

  /** True if the driver can evaluate it from its columns alone. */
  public static boolean isComputable(Term term) {
    return !contains(
        term,
        part ->
            part instanceof Term.Subquery
                || (part instanceof Term.Call call && !call.isComputable()));
  }

  /** As {@link #isComputable}, once the server has told values such as today's date. */
  public static boolean isComputableBeforehand(Term term) {
    return !contains(
        term,
        part ->
            part instanceof Term.Subquery
                || (part instanceof Term.Call call
                    && !call.isComputable()
                    && (call.scalar() == null
                        || !call.scalar().stable()
                        || !call.operands().isEmpty())));
  }

  /** The columns that a term reads, those that its subqueries take from outside included. */
  public static Set<Symbol> symbols(Term term) {
    Set<Symbol> found = new LinkedHashSet<>();
    collect(term, found);
    return found;
  }

  private static void collect(Term term, Set<Symbol> found) {
    if (term instanceof Term.Ref ref) {
      found.add(ref.symbol());
    } else if (term instanceof Term.Subquery subquery) {
      found.addAll(subquery.outer());
    }
    term.operands().forEach(operand -> collect(operand, found));
  }

  /**
   * Replaces the outermost parts for which the function gives a term. Subqueries stay as they are.
   */
  public static Term replace(Term term, Function<Term, @Nullable Term> replacement) {
    Term replaced = replacement.apply(term);
    if (replaced != null) {
      return replaced;
    }
    return term instanceof Term.Call call && !call.operands().isEmpty()
        ? call.with(call.operands().stream().map(operand -> replace(operand, replacement)).toList())
        : term;
  }

  /**
   * The parts of a condition that must all be true. One that every branch of an OR has is a part
   * too.
   */
  public static List<Term> conjuncts(Term condition) {
    List<Term> parts = new ArrayList<>();
    if (condition.is(Op.AND)) {
      condition.operands().forEach(operand -> parts.addAll(conjuncts(operand)));
      return parts;
    }
    if (condition.is(Op.OR)) {
      parts.addAll(conjuncts(condition.operands().get(0)));
      for (int i = 1; i < condition.operands().size() && !parts.isEmpty(); i++) {
        parts.retainAll(conjuncts(condition.operands().get(i)));
      }
    }
    parts.add(condition);
    return parts;
  }

  /** The term for a message: constants show as "?". */
  public static String describe(Term term) {
    String text = spell(term);
    return text.length() <= LONGEST_DESCRIPTION
        ? text
        : text.substring(0, LONGEST_DESCRIPTION) + "...";
  }

  private static String spell(Term term) {
    if (term instanceof Term.Ref ref) {
      return ref.symbol().toString();
    }
    if (term instanceof Term.Subquery) {
      return "(subquery)";
    }
    if (!(term instanceof Term.Call call)) {
      return "?";
    }
    List<String> parts = call.operands().stream().limit(8).map(Terms::describe).toList();
    if (!parts.isEmpty()
        && (call.is(Term.Call.STORED)
            || call.is(Term.Call.IF_PRESENT)
            || call.is(Term.Call.RETYPED)
            || call.is(Term.Call.APART)
            || call.is(Term.Call.CHECKED))) {
      return parts.get(parts.size() - 1);
    }
    if (call.is(Term.Call.ROUTINE)) {
      return call.option() + "(" + String.join(", ", parts.subList(0, parts.size() - 1)) + ")";
    }
    boolean infix =
        !Character.isLetter(call.name().charAt(0))
            || call.is(Op.AND)
            || call.is(Op.OR)
            || call.is(Op.LIKE);
    if (infix && parts.size() > 1) {
      return "(" + String.join(" " + call.name() + " ", parts) + ")";
    }
    return call.is(Term.Call.VERBATIM)
        ? String.valueOf(call.option())
        : call.name() + "(" + String.join(", ", parts) + ")";
  }

  /** The term without the steps that only check its value, or keep it in a temporary table. */
  public static Term unconverted(Term term) {
    return term.is(Term.Call.CHECKED) || term.is(Term.Call.RETYPED)
        ? unconverted(term.operands().get(0))
        : term;
  }

  /** The column that a symbol is a further name for, if it is one. */
  public static @Nullable Term aliased(Term.Ref ref) {
    List<Term> sources = ref.symbol().sources();
    return ref.symbol().isColumn() && sources.size() == 1 ? sources.get(0) : null;
  }
}
