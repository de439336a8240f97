package dev.cipolla.plan.split;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Op;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A join in the driver. */
final class JoinStage extends Stage {
  private static final Set<String> NULL_FOR_NULL =
      Set.of(Term.Call.CHECKED, "UPPER", "LOWER", "DATE", "YEAR");

  private final List<Term> conditions;
  private boolean outer;
  private final Set<Symbol> lateral;
  private final Carried leftColumns = new Carried(0, 2);
  private final Carried rightColumns = new Carried(1, 2);
  private Stage left;
  private Stage right;

  JoinStage(Stage left, Stage right, List<Term> conditions, boolean outer, Set<Symbol> lateral) {
    super(List.of(left, right));
    this.left = left;
    this.right = right;
    this.conditions = new ArrayList<>(conditions);
    this.outer = outer;
    this.lateral = lateral;
    uses(conditions);
  }

  /**
   * Which operand of a comparison reads the right side alone while the other does not read it, or
   * -1.
   */
  static int rightOperand(Term condition, Stage right) {
    if (!(condition instanceof Term.Call call)
        || !call.isComputable()
        || Terms.isUnstable(call)
        || !(call.is(Op.EQ) || Terms.isOrdering(call.name()))) {
      return -1;
    }
    for (int i = 0; i < 2; i++) {
      Term own = call.operands().get(i);
      if (right.covers(own)
          && !Terms.symbols(own).isEmpty()
          && Collections.disjoint(right.symbols, Terms.symbols(call.operands().get(1 - i)))) {
        return i;
      }
    }
    return -1;
  }

  @Override
  boolean absorb(Term condition, Splitter splitter) throws SQLException {
    boolean stable = !Terms.isUnstable(condition);
    if (stable && left.covers(condition)) {
      left = splitter.filter(left, List.of(condition));
    } else if (outer && !(stable && right.covers(condition) && dropsNulls(condition))) {
      return false;
    } else if (stable && right.covers(condition)) {
      outer = false;
      right = splitter.filter(right, List.of(condition));
    } else {
      conditions.add(condition);
    }
    return true;
  }

  /** Whether the condition fails for the rows that an outer join makes up. */
  private static boolean dropsNulls(Term condition) {
    if (!(condition instanceof Term.Call call)) {
      return false;
    }
    if (call.is(Op.IN) || call.is(Op.BETWEEN) || call.is(Op.LIKE)) {
      return keepsNull(call.operands().get(0));
    }
    return Terms.isComparison(call.name())
        && !call.is(Op.SAME)
        && call.operands().stream().anyMatch(JoinStage::keepsNull);
  }

  private static boolean keepsNull(Term term) {
    return term instanceof Term.Ref
        || (term instanceof Term.Call call
            && NULL_FOR_NULL.contains(call.name())
            && keepsNull(call.operands().get(0)));
  }

  @Override
  @Nullable Evaluator provide(Term term, TermCompiler compiler) throws SQLException {
    if (left.covers(term)) {
      return leftColumns.from(left, term, compiler);
    }
    // A function of the NULLs of a missing row need not be NULL.
    return outer && !(term instanceof Term.Ref) ? null : rightColumns.from(right, term, compiler);
  }

  @Override
  Step build(TermCompiler compiler) throws SQLException {
    compiler.workspace().notes().step(outer ? "left join" : "join", conditions);
    compiler.reads().reduceLocally();
    List<Evaluator> leftKeys = new ArrayList<>();
    List<Evaluator> rightKeys = new ArrayList<>();
    List<Term> rest = new ArrayList<>();
    Step.Range range = null;
    for (Term condition : conditions) {
      Term indexed =
          condition.is(Op.BETWEEN) && range == null ? lowerBound(condition, compiler) : condition;
      int at = rightOperand(indexed, right);
      // Where the types do not decide, equal keys are still the only candidates.
      boolean decided =
          at >= 0 && compiler.workspace().binding().followsTypes((Term.Call) condition);
      boolean used = at >= 0 && (indexed.is(Op.EQ) || (range == null && decided));
      if (used) {
        Term own = indexed.operands().get(at);
        Term other = indexed.operands().get(1 - at);
        Evaluator rightKey = compiler.key(own, other, right);
        Evaluator leftKey = compiler.key(other, own, left);
        String comparison = ((Term.Call) indexed).name();
        if (indexed.is(Op.EQ)) {
          rightKeys.add(rightKey);
          leftKeys.add(leftKey);
        } else {
          range =
              new Step.Range(rightKey, at == 0 ? comparison : Terms.mirrored(comparison), leftKey);
        }
      }
      if (!used || !decided || condition.is(Op.BETWEEN)) {
        rest.add(condition);
      }
    }
    List<Evaluator> checks = compiler.conditions(rest, this);
    List<Step.Handover> handovers = compiler.handovers(lateral, left);
    return new Step.Join(
        new Step.Side(left.build(compiler), leftKeys, leftColumns.evaluators()),
        new Step.Side(right.build(compiler), rightKeys, rightColumns.evaluators()),
        range,
        checks,
        outer,
        !right.varies,
        handovers);
  }

  private static Term lowerBound(Term between, TermCompiler compiler) throws SQLException {
    return compiler
        .workspace()
        .binding()
        .call(Op.GE, between.operands().get(0), between.operands().get(1));
  }

  @Override
  List<Stage> inputs() {
    return List.of(left, right);
  }

  @Override
  @Nullable ServerStage drivingRead() {
    return left.drivingRead();
  }

  @Override
  void narrow(Term term, CarriedKeys keys) throws SQLException {
    if (left.covers(term)) {
      left.narrow(term, keys);
    } else if (right.covers(term) && term instanceof Term.Ref) {
      // A row that an outer join then makes up has NULL there, which equals no key either.
      right.narrow(term, keys);
    }
  }

  @Override
  void carryKeys(List<Stage> enclosing) throws SQLException {
    List<Stage> beside = Stream.concat(Stream.of(left), enclosing.stream()).toList();
    List<List<Term>> rightwards = new ArrayList<>();
    for (Term condition : conditions) {
      int at = condition.is(Op.EQ) ? rightOperand(condition, right) : -1;
      if (at >= 0) {
        Term own = condition.operands().get(at);
        Term other = condition.operands().get(1 - at);
        boolean leftwards = !outer && !right.varies && CarriedKeys.areFew(own, List.of(right));
        boolean few = CarriedKeys.areFew(other, beside);
        if (few || !leftwards) {
          rightwards.add(List.of(other, own));
        }
        if (leftwards && !(few && CarriedKeys.arePicked(other, beside))) {
          CarriedKeys.carry(own, List.of(right), other, left);
        }
      }
    }
    // The joins on the left pass on what they were given, and may narrow what they give.
    left.carryKeys(enclosing);
    for (List<Term> keys : rightwards) {
      CarriedKeys.carry(keys.get(0), beside, keys.get(1), right);
    }
    right.carryKeys(beside);
  }
}
