package dev.cipolla.plan.split;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Form;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.CallWriter;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes terms as SQL on one block's physical columns. Null means that the server cannot, or may
 * not, compute it.
 */
public final class Renderer {
  private final Workspace workspace;
  private final Block block;
  private final @Nullable Renderer outer;
  private final Comparisons comparisons;

  /** Several rules may each ask for the same operand, which would double the work at each level. */
  private final Map<Term, Optional<Remote>> rendered = new IdentityHashMap<>();

  private int renderedAt;

  Renderer(Block block, @Nullable Renderer outer) {
    this.workspace = block.workspace;
    this.block = block;
    this.outer = outer;
    this.comparisons = new Comparisons(workspace, this);
  }

  public static Renderer withoutTables(Workspace workspace) {
    return new Renderer(Block.empty(workspace), null);
  }

  /** For the clauses of a statement that names the table alone. */
  public static Renderer of(Relation.Scan scan, Workspace workspace) {
    return new Renderer(Block.of(scan, workspace), null);
  }

  /** Lets a term stand for SQL that the caller knows. */
  public void define(Term term, String sql) {
    block.columns.put(term, Remote.Clear.of(sql));
    rendered.clear();
  }

  Comparisons comparisons() {
    return comparisons;
  }

  public @Nullable String clear(Term term) throws SQLException {
    return remote(term) instanceof Remote.Clear clear ? clear.value().get() : null;
  }

  /** The term as a condition, with its exact outcome, NULL included. */
  public @Nullable String condition(Term term) throws SQLException {
    Remote remote = remote(term);
    if (remote instanceof Remote.Encrypted
        && (term.type().kind().isInteger() || term.type().kind() == Kind.BOOLEAN)) {
      Value no = term.type().kind() == Kind.BOOLEAN ? Value.of(false) : Value.of(0);
      return comparisons.compare(Op.NE, term, workspace.binding().constant(no), true);
    }
    return remote instanceof Remote.Clear clear ? clear.value().get() : null;
  }

  /**
   * A condition that holds at least where the term is true, or with {@code negated} false. The
   * driver checks again.
   */
  @Nullable String superset(Term term, boolean negated) throws SQLException {
    return superset(term, negated, new BucketRanges(workspace));
  }

  /**
   * The same for one of several conditions that must all hold, and that share their {@code ranges}.
   */
  @Nullable String superset(Term term, boolean negated, BucketRanges ranges) throws SQLException {
    if (term.is(Op.NOT)) {
      return superset(term.operands().get(0), !negated, ranges);
    }
    if (!term.is(Op.AND) && !term.is(Op.OR)) {
      String exact = condition(term);
      if (exact != null) {
        return negated ? "(NOT " + exact + ")" : exact;
      }
      if (!negated && Terms.hasSubquery(term)) {
        String joined = new SemiJoins(workspace, this).candidates(term);
        if (joined != null) {
          return joined;
        }
      }
      if (!(term instanceof Term.Call call)) {
        return null;
      }
      String own = comparisons.candidates(call, negated, ranges);
      Term implied = own != null || negated ? null : new ImpliedTests(workspace.binding()).of(call);
      return implied == null ? own : superset(implied, false, ranges);
    }
    boolean all = term.is(Op.AND) != negated;
    List<String> parts = new ArrayList<>();
    for (Term operand : term.operands()) {
      String part = superset(operand, negated, all ? ranges : new BucketRanges(workspace));
      if (part != null) {
        parts.add(part);
      } else if (!all) {
        return null;
      }
    }
    return parts.isEmpty() ? null : "(" + String.join(all ? " AND " : " OR ", parts) + ")";
  }

  @Nullable Remote remote(Term term) throws SQLException {
    workspace.binding().work(1);
    if (term instanceof Term.Constant || term instanceof Term.Parameter) {
      return render(term);
    }
    forgetIfOutdated();
    Optional<Remote> known = rendered.get(term);
    if (known == null) {
      known = Optional.ofNullable(render(term));
      forgetIfOutdated();
      rendered.put(term, known);
    }
    return known.orElse(null);
  }

  /** All that a rendering depends on only grows, so any change shows in the sum. */
  private void forgetIfOutdated() {
    int state =
        block.columns.size()
            + block.definitions.size()
            + (block.grouped ? 1 : 0)
            + workspace.localSubqueries().size();
    if (state != renderedAt) {
      rendered.clear();
      renderedAt = state;
    }
  }

  private @Nullable Remote render(Term term) throws SQLException {
    Remote column =
        term instanceof Term.Ref || block.grouped || block.derived || term.operands().isEmpty()
            ? block.columns.get(term)
            : null;
    if (column != null) {
      return column;
    }
    if (term instanceof Term.Ref ref) {
      Term definition = block.definitions.get(ref.symbol());
      return definition != null ? remote(definition) : outer(ref);
    }
    if (term instanceof Term.Subquery subquery) {
      return new ServerSubquery(workspace, this, subquery, false).render();
    }
    if (term.is(Op.NOT)
        && term.operands().get(0) instanceof Term.Subquery any
        && any.use() == Term.Use.ANY
        && !any.comparison().equals(Op.EQ)) {
      // MySQL gets an ANY wrong that is under two NOTs, as NOT (x > ALL ...) would put it.
      return new ServerSubquery(workspace, this, any, true).render();
    }
    if (term.is(Term.Call.CHECKED)) {
      Term operand = term.operands().get(0);
      boolean isValue = operand instanceof Term.Constant || operand instanceof Term.Parameter;
      return isValue && !workspace.binding().secrets().isSecret(operand)
          ? Remote.Clear.of(workspace.parts().shown(term, TermCompiler.constant(term, workspace)))
          : remote(operand);
    }
    if (term.is(Term.Call.RETYPED)) {
      return remote(term.operands().get(0));
    }
    if (term instanceof Term.Call call) {
      String sql = call(call);
      return sql != null ? Remote.Clear.of(sql) : addition(call);
    }
    return workspace.binding().secrets().isSecret(term)
        ? null
        : Remote.Clear.of(workspace.parts().shown(term, TermCompiler.constant(term, workspace)));
  }

  private @Nullable Remote outer(Term.Ref ref) throws SQLException {
    // Inside a subquery, the aggregates that stand for a grouped block's columns would be its own.
    if (outer == null || outer.block.grouped) {
      return null;
    }
    block.correlated = true;
    return outer.remote(ref);
  }

  /** The term with the definition of a symbol in its place, so that a constant shows as one. */
  Term expand(Term term) {
    return term instanceof Term.Ref ref
            && !block.columns.containsKey(term)
            && block.definitions.containsKey(ref.symbol())
        ? expand(block.definitions.get(ref.symbol()))
        : term;
  }

  /** Notes SQL that may give other values, or have effects, when the server runs it again. */
  void noteUnrepeatable() {
    block.repeatable = false;
  }

  private @Nullable String call(Term.Call call) throws SQLException {
    if (call.scalar() == null || !call.scalar().stable()) {
      noteUnrepeatable();
      workspace.noteUnrepeatable();
    }
    if (call.is(Term.Call.VERBATIM)) {
      return call.option();
    }

    if (call.is(Term.Call.STORED) || call.is(Term.Call.APART)) {
      return null;
    }
    if (call.is(Term.Call.ROUTINE)) {
      boolean isValue =
          Terms.isConstant(call)
              && Terms.isComputable(call)
              && !workspace.binding().secrets().reveals(call);
      return isValue ? workspace.parts().shown(call, TermCompiler.constant(call, workspace)) : null;
    }
    if (Terms.isCondition(call) && Terms.isConstant(call) && Terms.isComputable(call)) {
      // In "? IS NULL OR name = ?" the first parameter is as secret as the second.
      return "("
          + workspace
              .parts()
              .outcome(call, TermCompiler.truth(TermCompiler.constant(call, workspace)))
          + " = 1)";
    }
    List<String> operands = new ArrayList<>();
    for (int i = 0; i < call.operands().size(); i++) {
      Term operand = call.operands().get(i);
      boolean isCondition =
          Terms.isLogic(call.name()) || (Terms.chooses(call, i) && !call.is(Term.Call.IF_PRESENT));
      String sql = isCondition ? condition(operand) : clear(operand);
      if (sql == null) {
        return comparisons.exact(call);
      }
      operands.add(sql);
    }
    if (call.is(Term.Call.IF_PRESENT)) {
      return "(CASE WHEN " + operands.get(0) + " IS NOT NULL THEN " + operands.get(1) + " END)";
    }
    return CallWriter.write(call.name(), call.option(), operands, workspace.dialect().syntax());
  }

  /** A column plus or minus a constant, on its Paillier form. */
  private @Nullable Remote addition(Term.Call call) throws SQLException {
    if (!call.is("+") && !call.is("-")) {
      return null;
    }
    int at = call.is("+") && Terms.isConstant(call.operands().get(0)) ? 1 : 0;
    Term addend = call.operands().get(1 - at);
    SqlType type = addend.type();
    if (!Terms.isConstant(addend)
        || !(type.kind().isInteger() || type.kind() == Kind.DECIMAL)
        || type.length() > 38
        || call.scalar() == null
        || !(remote(call.operands().get(at)) instanceof Remote.Encrypted column)
        || !column.has(Form.HOM)
        || type.scale() > column.source().storage().type().scale()
        || !workspace.binding().schemas().serverAdds(false)) {
      return null;
    }
    ColumnCipher cipher = column.source().cipher(workspace);
    Evaluator value = TermCompiler.constant(addend, workspace);
    boolean subtracts = call.is("-");
    String encrypted =
        workspace
            .parts()
            .hidden(
                addend,
                (row, context) -> {
                  Object number = value.evaluate(row, context);
                  if (number == null) {
                    return null;
                  }
                  BigDecimal amount = new BigDecimal(number.toString());
                  return cipher.encryptAddend(subtracts ? amount.negate() : amount);
                });
    String modulus = workspace.parts().bound((row, context) -> cipher.sumModulus());
    return new Remote.Sum(
        column.source(), () -> workspace.queries().add(column.cell(Form.HOM), encrypted, modulus));
  }

  /** Notes a condition that narrows the rows only for some of its values. */
  void noteGuess() {
    block.guesses++;
  }
}
