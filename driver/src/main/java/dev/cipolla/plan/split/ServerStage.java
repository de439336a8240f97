package dev.cipolla.plan.split;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rows from the server, with the conditions that the driver still has to apply to them. */
final class ServerStage extends Stage {
  private static final Set<String> KEPT_LOCAL =
      Set.of("REPLACE", "+", "-", "*", "/", "DIV", Op.NEGATE);

  private final @Nullable Renderer outer;
  private final List<Term> residual = new ArrayList<>();
  private final Reads.Columns fetched = new Reads.Columns();

  /** The conditions that every row meets, unless an outer join has made it up. */
  private final List<Term> conditions = new ArrayList<>();

  private BucketRanges ranges;
  private @Nullable Evaluator cut;
  private Block block;
  private Renderer renderer;

  ServerStage(Block block, @Nullable Renderer outer, List<ServerStage> parts) {
    super(List.copyOf(parts));
    this.outer = outer;
    this.block = block;
    this.renderer = new Renderer(block, outer);
    this.ranges = new BucketRanges(block.workspace);
    parts.forEach(part -> residual.addAll(part.residual));
    parts.forEach(part -> conditions.addAll(part.conditions));
    adopt();
  }

  /** Takes the block's new columns and definitions as its symbols. */
  void adopt() {
    block
        .columns
        .keySet()
        .forEach(
            term -> {
              if (term instanceof Term.Ref ref) {
                symbols.add(ref.symbol());
              }
            });
    symbols.addAll(block.definitions.keySet());
  }

  Block block() {
    return block;
  }

  Renderer renderer() {
    return renderer;
  }

  /** Whether the server's rows are the stage's, with no condition left over. */
  boolean isExact() {
    return residual.isEmpty();
  }

  /**
   * The same rows in a block that can be joined, grouped or sorted; null if that cannot be written.
   */
  @Nullable ServerStage opened() {
    return block.isOpen() ? this : wrapped(null);
  }

  @Nullable ServerStage wrapped(@Nullable Symbol present) {
    // Not every database lets a derived table read the enclosing query's columns.
    return block.correlated ? null : new ServerStage(block.wrap(present), outer, List.of(this));
  }

  @Override
  boolean absorb(Term condition, Splitter splitter) throws SQLException {
    reopen();
    if (block.limit == null) {
      conditions.add(condition);
    }
    if (splitter.readsForWrite()
        && !block.joined
        && WriteErrors.needDriver(condition, residual, block.workspace.binding())) {
      return residual.add(condition);
    }
    int guesses = block.guesses;
    String sql = block.isOpen() ? renderer.condition(condition) : null;
    if (sql == null) {
      residual.add(condition);
      sql =
          block.isOpen() && !Terms.isUnstable(condition)
              ? renderer.superset(condition, false, ranges)
              : null;
    }
    if (sql != null) {
      block.where.add(sql);
      block.narrowed |= SqlParts.hasValue(sql) || sql.contains(" IS NULL");
      if (SqlParts.hasValue(sql) && block.guesses == guesses) {
        block.selective |= Selectivity.picksFew(condition);
        block.tests.add(Selectivity.test(condition));
      }
    }
    return true;
  }

  /** Puts a grouped block into a derived table, so that further clauses apply to its groups. */
  private void reopen() {
    if (block.grouped && block.limit == null && !block.correlated) {
      block = block.wrap(null);
      ranges = new BucketRanges(block.workspace);
      renderer = new Renderer(block, outer);
    }
  }

  @Override
  List<Stage> inputs() {
    return List.of();
  }

  @Override
  ServerStage readOf(Symbol symbol) {
    return this;
  }

  @Override
  @Nullable ServerStage drivingRead() {
    reopen();
    return this;
  }

  @Override
  void narrow(Term term, CarriedKeys keys) throws SQLException {
    reopen();
    if (block.isOpen() && covers(term)) {
      keys.restrict(term, this);
    }
  }

  /** Its tests of the column with constants. */
  List<Term.Call> conditionsOn(Term.Ref column) {
    Term own = renderer.expand(column);
    List<Term.Call> found = new ArrayList<>();
    for (Term condition : conditions) {
      if (condition instanceof Term.Call call
          && (call.is(Op.EQ)
              || call.is(Op.IN)
              || call.is(Op.BETWEEN)
              || Terms.isOrdering(call.name()))) {
        List<Term> varying =
            call.operands().stream().filter(operand -> !Terms.isConstant(operand)).toList();
        if (varying.size() == 1 && renderer.expand(varying.get(0)).equals(own)) {
          found.add(call);
        }
      }
    }
    return found;
  }

  /** Has the server apply a condition that need not be checked again. False if it cannot. */
  boolean narrowBy(Term condition) throws SQLException {
    String sql = renderer.superset(condition, false, ranges);
    if (sql != null) {
      conditions.add(condition);
      block.where.add(sql);
      block.narrowed = true;
      block.selective = true;
      block.tests.add(Selectivity.test(condition));
    }
    return sql != null;
  }

  /** Has the server stop after so many rows, of which the driver may then find too few. */
  void cutAfter(Evaluator rows) {
    cut = rows;
    block.limit = block.workspace.queries().limit(block.workspace.parts().bound(rows), null);
    block.narrowed |= residual.isEmpty();
    block.selective |= residual.isEmpty();
  }

  /** The keys as SQL, or null if the server cannot sort by all of them. */
  static @Nullable List<String> orderBy(List<Relation.SortKey> keys, Block block, Renderer renderer)
      throws SQLException {
    List<String> order = new ArrayList<>();
    for (Relation.SortKey key : keys) {
      if (!block.isConstant(key.term())) {
        Kind kind = key.term().type().kind();
        // An ENUM that has passed through an aggregate would sort as text.
        boolean lostOrder =
            (kind == Kind.ENUM || kind == Kind.SET)
                && block.derived
                && renderer.clear(key.term()) != null;
        String sql = lostOrder ? null : renderer.comparisons().rank(key.term());
        if (sql == null) {
          return null;
        }
        boolean usual =
            key.nullsFirst() == (block.workspace.queries().nullsSortLow() != key.descending());
        order.add(
            sql
                + (key.descending() ? " DESC" : "")
                + (usual ? "" : key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
      }
    }
    return order;
  }

  @Override
  @Nullable Evaluator provide(Term term, TermCompiler compiler) throws SQLException {
    if (!block.columns.containsKey(term)) {
      if (term instanceof Term.Ref ref) {
        return compiler.compile(Objects.requireNonNull(block.definitions.get(ref.symbol())), this);
      }
      if (staysLocal(term)) {
        return null;
      }
    }
    Remote remote = renderer.remote(term);
    return remote == null ? null : compiler.reads().fetch(fetched, remote, term.type());
  }

  /**
   * The server would round a quotient that more is computed with, give NULL where a write must
   * fail, and report an overflow in a row that the driver goes on to drop. In a UNION ALL of reads
   * it may cut short what REPLACE gives.
   */
  private boolean staysLocal(Term term) {
    if (block.workspace.isAskedBeforehand(term)) {
      return true;
    }
    boolean plain = !block.workspace.binding().secrets().isProtected(term);
    return Terms.isComputable(term)
        && (block.workspace.writes()
            || Terms.isUnstable(term)
            || block.isConstant(term)
            || (!plain && Terms.isCondition(term))
            || (plain
                && Terms.contains(
                    term,
                    part -> part instanceof Term.Call call && KEPT_LOCAL.contains(call.name()))));
  }

  @Override
  Step build(TermCompiler compiler) throws SQLException {
    List<Evaluator> checks = compiler.conditions(residual, this);
    if (!residual.isEmpty()) {
      block.workspace.notes().step("filter", residual);
    }
    if (!block.selective && (!residual.isEmpty() || compiler.reads().reducesLocally())) {
      block.workspace.notes().fetchesWhole(block.tables);
    }
    block.workspace.notes().reads(block);
    Step read = compiler.reads().add(block, fetched);
    read = cut == null ? read : new Step.Cut(read, cut);
    return checks.isEmpty() ? read : new Step.Filter(read, checks);
  }
}
