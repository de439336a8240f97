package dev.cipolla.plan.split;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Keys;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.plan.Run;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns terms into evaluators on a stage's rows. What the server can compute of them, it fetches.
 */
public final class TermCompiler {
  private static final Set<String> LAZY = Set.of(Op.CASE, "IF", "IFNULL", "COALESCE");

  private final Workspace workspace;
  private final Splitter splitter;
  private final Reads reads;

  /** The stages whose rows the subquery that is being compiled is run for, the nearest first. */
  private final Deque<Stage> enclosing = new ArrayDeque<>();

  /** The conditions that drop a row whether they are false or NULL. */
  private final Set<Term> filters = Collections.newSetFromMap(new IdentityHashMap<>());

  TermCompiler(Splitter splitter) {
    this.splitter = splitter;
    this.workspace = splitter.workspace();
    this.reads = new Reads(workspace);
  }

  /** Compiles a term that has no columns and no subquery. */
  public static Evaluator constant(Term term, Workspace workspace) throws SQLException {
    Evaluator leaf = leaf(term);
    return leaf != null
        ? leaf
        : new TermCompiler(new Splitter(workspace, null, true))
            .compile(term, new SourceStage.Single());
  }

  /** Gives 1, 0 or NULL for a condition's value. */
  static Evaluator truth(Evaluator condition) {
    return (row, context) -> {
      Object value = condition.evaluate(row, context);
      return value == null ? null : (Object) (Long.valueOf(0).equals(value) ? 0L : 1L);
    };
  }

  private static @Nullable Evaluator leaf(Term term) {
    if (term instanceof Term.Constant constant) {
      Object content = constant.value().content();
      return (row, context) -> content;
    }
    if (term instanceof Term.Parameter parameter) {
      int index = parameter.index();
      return (row, context) -> Run.of(context).parameter(index);
    }
    return null;
  }

  Reads reads() {
    return reads;
  }

  Workspace workspace() {
    return workspace;
  }

  Evaluator compile(Term term, Stage stage) throws SQLException {
    workspace.binding().work(1);
    Evaluator evaluator = leaf(term);
    if (evaluator == null && stage.covers(term)) {
      evaluator = stage.provide(term, this);
    }
    if (evaluator != null) {
      return evaluator;
    }
    if (term instanceof Term.Ref ref) {
      int slot = workspace.outerSlot(ref.symbol());
      return (row, context) -> Run.of(context).outer(slot);
    }
    return term instanceof Term.Subquery subquery
        ? subquery(subquery, stage)
        : call((Term.Call) term, stage);
  }

  List<Evaluator> compile(List<Term> terms, Stage stage) throws SQLException {
    List<Evaluator> evaluators = new ArrayList<>();
    for (Term term : terms) {
      evaluators.add(compile(term, stage));
    }
    return evaluators;
  }

  Evaluator operand(Term term, Stage stage) throws SQLException {
    return computable(compile(term, stage), term.type());
  }

  /** Refuses a plain column's invalid date, which arrives as text and can only be passed on. */
  static Evaluator computable(Evaluator value, SqlType type) {
    if (!type.kind().hasDate()) {
      return value;
    }
    return (row, context) -> {
      Object date = value.evaluate(row, context);
      if (date instanceof String) {
        throw Unknown.value("a date that its month does not have");
      }
      return date;
    };
  }

  List<Evaluator> arguments(String function, List<Term> terms, Stage stage) throws SQLException {
    boolean readsValues = !function.equals(Op.IS_NULL) && !function.equals("COUNT");
    List<Evaluator> evaluators = new ArrayList<>();
    for (Term term : terms) {
      evaluators.add(readsValues ? operand(term, stage) : compile(term, stage));
    }
    return evaluators;
  }

  private Evaluator call(Term.Call call, Stage stage) throws SQLException {
    Scalar scalar = call.scalar();
    if (scalar == null || !scalar.stable() || call.is(Term.Call.ROUTINE)) {
      workspace.noteUnrepeatable();
    }
    Scalar.Compiler compiler = scalar == null ? null : scalar.compiler();
    if (compiler instanceof Scalar.Asking
        && call.operands().stream().anyMatch(workspace.binding().secrets()::isProtected)) {
      throw Refusals.unknown(call);
    }
    if (compiler != null) {
      if (LAZY.contains(call.name())) {
        call.operands().stream().skip(1).forEach(this::runOnDemand);
      }
      Evaluator evaluator = compiler.compile(arguments(call.name(), call.operands(), stage));
      return Terms.isLogic(call.name()) ? evaluator : Refusals.naming(call, evaluator);
    }
    Evaluator fetched = Terms.isConstant(call) ? workspace.serverValue(call) : null;
    if (fetched == null) {
      throw Refusals.unknown(call);
    }
    return fetched;
  }

  /**
   * The server would run a subquery for every row, and fail on several rows in a branch not taken.
   */
  private void runOnDemand(Term term) {
    if (term instanceof Term.Subquery subquery
        && subquery.use() == Term.Use.VALUE
        && !isOneRow(subquery.relation())) {
      workspace.localSubqueries().add(subquery);
    }
    term.operands().forEach(this::runOnDemand);
  }

  private static boolean isOneRow(Relation relation) {
    if (relation instanceof Relation.Project project) {
      return isOneRow(project.input());
    }
    return relation instanceof Relation.Limit
        || (relation instanceof Relation.Aggregate aggregate && aggregate.keys().isEmpty());
  }

  /** The term as a query's result shows it. */
  Evaluator shown(Term term, Stage stage) throws SQLException {
    Evaluator value = compile(term, stage);
    return (isStored(term) && term.type().kind() != Kind.JSON) || term.type().kind() == Kind.OPAQUE
        ? value
        : converted(value, workspace.semantics().show(term.type()));
  }

  private static boolean isStored(Term term) {
    return term instanceof Term.Ref ref && ref.symbol().isColumn();
  }

  /** The term as the database would keep it in a temporary table's column of this type. */
  Evaluator settled(Term term, SqlType type, Stage stage) throws SQLException {
    boolean exact = type.equals(term.type()) && (isStored(term) || type.kind() == Kind.OPAQUE);
    return exact
        ? compile(term, stage)
        : converted(operand(term, stage), workspace.semantics().convert(term.type(), type));
  }

  static Evaluator converted(Evaluator value, Conversion conversion) {
    return (row, context) -> conversion.apply(value.evaluate(row, context), context);
  }

  static Evaluator keyed(Evaluator value, Keys keys) {
    return (row, context) -> keys.of(value.evaluate(row, context), context);
  }

  /** The key by which the term is sorted and grouped. */
  Evaluator key(Term term, Stage stage) throws SQLException {
    return key(term, keys(term), stage);
  }

  private Evaluator key(Term term, Keys keys, Stage stage) throws SQLException {
    return keyed(isStored(term) ? operand(term, stage) : settled(term, term.type(), stage), keys);
  }

  Keys keys(Term term) throws SQLException {
    requireType(term);
    return workspace.semantics().keys(term.type());
  }

  /** The key by which the term is compared with another. */
  Evaluator key(Term term, Term other, Stage stage) throws SQLException {
    requireType(term);
    requireType(other);
    return keyed(
        operand(term, stage), workspace.semantics().comparisonKeys(term.type(), other.type()));
  }

  private Evaluator subqueryKey(Term term, Term other, Stage stage) throws SQLException {
    requireType(term);
    requireType(other);
    return keyed(
        operand(term, stage), workspace.semantics().subqueryKeys(term.type(), other.type()));
  }

  private static void requireType(Term term) throws SQLException {
    if (term.type().kind() == Kind.OPAQUE) {
      throw Errors.refusal(
          "sorting, grouping or comparing "
              + Terms.describe(term)
              + " in the driver, which does not know its type",
          "CAST it to a type.");
    }
  }

  List<Step.Order> order(List<Relation.SortKey> keys, Stage stage) throws SQLException {
    List<Step.Order> order = new ArrayList<>();
    for (Relation.SortKey key : keys) {
      Term term = key.term();
      requireType(term);
      workspace.semantics().requireOrder(term.type());
      Keys ranks =
          order.size() < keys.size() - 1
              ? workspace.semantics().leadingKeys(term.type())
              : keys(term);
      order.add(new Step.Order(key(term, ranks, stage), key.descending(), key.nullsFirst()));
    }
    return order;
  }

  List<Evaluator> conditions(List<Term> terms, Stage stage) throws SQLException {
    List<Evaluator> conditions = new ArrayList<>();
    filters.addAll(terms);
    for (Term term : terms) {
      boolean whole = term.type().kind().isInteger() || term.type().kind() == Kind.BOOLEAN;
      conditions.add(compile(whole ? term : workspace.binding().call("IS TRUE", term), stage));
    }
    return conditions;
  }

  List<Step.Handover> handovers(Set<Symbol> symbols, Stage stage) throws SQLException {
    List<Step.Handover> handovers = new ArrayList<>();
    for (Symbol symbol : symbols) {
      handovers.add(new Step.Handover(workspace.outerSlot(symbol), compile(symbol.ref(), stage)));
    }
    return handovers;
  }

  private Evaluator subquery(Term.Subquery subquery, Stage stage) throws SQLException {
    workspace.notes().step("run a subquery", subquery.outputs());
    reads.reduceLocally();
    boolean firstRowOnly = subquery.use() == Term.Use.EXISTS && subquery.outer().isEmpty();
    Stage inner =
        splitter.split(
            firstRowOnly
                ? new Relation.Limit(
                    subquery.relation(), workspace.binding().constant(Value.of(1)), null)
                : subquery.relation());
    enclosing.push(stage);
    if (subquery.use() == Term.Use.ANY
        && subquery.comparison().equals(Op.EQ)
        && filters.contains(subquery)) {
      for (int i = 0; i < subquery.operands().size(); i++) {
        CarriedKeys.carry(
            subquery.operands().get(i), List.copyOf(enclosing), subquery.outputs().get(i), inner);
      }
    } else if (subquery.use() == Term.Use.ANY
        && subquery.comparison().equals(Op.EQ)
        && subquery.operands().size() == 1) {
      CarriedKeys.carryBesideNulls(
          subquery.operands().get(0), stage, subquery.outputs().get(0), inner);
    }
    inner.carryKeys(List.copyOf(enclosing));
    List<Evaluator> operands = new ArrayList<>();
    List<Evaluator> outputs = new ArrayList<>();
    for (int i = 0; i < subquery.outputs().size(); i++) {
      Term output = subquery.outputs().get(i);
      if (subquery.use() == Term.Use.ANY) {
        if (Terms.isOrdering(subquery.comparison())) {
          workspace.semantics().requireOrder(output.type());
          workspace.semantics().requireOrder(subquery.operands().get(i).type());
        }
        operands.add(subqueryKey(subquery.operands().get(i), output, stage));
        outputs.add(subqueryKey(output, subquery.operands().get(i), inner));
      } else {
        outputs.add(compile(output, inner));
      }
    }
    Step input = new Step.Project(inner.build(this), outputs);
    enclosing.pop();
    var plan =
        new Step.Subquery(
            subquery.use(),
            subquery.comparison(),
            input,
            operands,
            handovers(subquery.outer(), stage));
    return (row, context) -> Run.of(context).subquery(plan, row);
  }
}
