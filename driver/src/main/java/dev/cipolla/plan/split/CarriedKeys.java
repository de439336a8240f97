package dev.cipolla.plan.split;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.onion.Form;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Narrows the read of one side of an equality that the driver decides, by what the server knows of
 * the other side: by that side's own conditions, or else by a subquery that repeats its read. Both
 * reads stay parts of one statement, and the server learns nothing that the onions do not show.
 *
 * @param source the read that has all values of {@code key}
 */
record CarriedKeys(Workspace workspace, ServerStage source, Term.Ref key) {
  /** Each level of nested subqueries may repeat those above it. */
  private static final int LONGEST_REPEATED = 8000;

  /** The values that a column of the stages can have; null if no read gives them. */
  static @Nullable CarriedKeys of(Term column, List<Stage> stages) {
    for (Term key = Terms.unconverted(column);
        key instanceof Term.Ref ref;
        key = Terms.aliased(ref)) {
      for (Stage stage : stages) {
        ServerStage source = stage.readOf(ref.symbol());
        if (source != null && source.symbols.contains(ref.symbol())) {
          return new CarriedKeys(source.block().workspace, source, ref);
        }
      }
    }
    return null;
  }

  /** Leaves out rows of {@code target} whose {@code to} equals no {@code from} of the stages. */
  static void carry(Term from, List<Stage> stages, Term to, Stage target) throws SQLException {
    CarriedKeys keys = of(from, stages);
    if (keys != null) {
      target.narrow(Terms.unconverted(to), keys);
    }
  }

  /** Whether the column of the stages comes from less than a whole table. */
  static boolean areFew(Term column, List<Stage> stages) {
    CarriedKeys keys = of(column, stages);
    return keys != null && (keys.source.block().narrowed || keys.source.block().limit != null);
  }

  /**
   * Whether the column of the stages comes from a read that is limited, or picks rows by equality.
   */
  static boolean arePicked(Term column, List<Stage> stages) {
    CarriedKeys keys = of(column, stages);
    return keys != null
        && (keys.source.block().limit != null
            || (keys.source.block().selective
                && keys.source.block().tests.stream().anyMatch(test -> test.values() > 0)));
  }

  /**
   * Narrows the rows of an IN whose outcome may be NULL. They keep their NULLs, and the tested
   * column must have none, since that would ask whether there is any row at all.
   */
  static void carryBesideNulls(Term from, Stage stage, Term to, Stage target) throws SQLException {
    if (!(stage instanceof ServerStage source
            && target instanceof ServerStage rows
            && from instanceof Term.Ref key)
        || !source.covers(key)
        || source.block().grouped
        || source.block().derived
        || !rows.block().isOpen()
        || !rows.covers(to)) {
      return;
    }
    Workspace workspace = source.block().workspace;
    Term own = rows.renderer().expand(to);
    Remote remote = own instanceof Term.Ref ? rows.renderer().remote(own) : null;
    String among =
        remote != null
                && workspace.binding().isNeverNull(key.symbol())
                && compareAlike(own.type(), key.type())
            ? new CarriedKeys(workspace, source, key).subquery((Term.Ref) own, rows)
            : null;
    if (remote != null && among != null) {
      rows.block().where.add("(" + among + " OR " + remote.value().get() + " IS NULL)");
      rows.block().narrowed = true;
      rows.block().selective |= source.block().selective;
    }
  }

  /** Adds to the target's block what must hold where its term equals one of the keys. */
  void restrict(Term term, ServerStage target) throws SQLException {
    Term own = Terms.unconverted(target.renderer().expand(term));
    if (!(own instanceof Term.Ref ref) || !compareAlike(own.type(), key.type())) {
      return;
    }
    boolean fixed = false;
    for (Term.Call condition : source.conditionsOn(key)) {
      if (holdsAlike(condition, ref)) {
        Term.Call moved =
            condition.with(
                condition.operands().stream()
                    .map(operand -> Terms.isConstant(operand) ? operand : ref)
                    .toList());
        fixed |= target.narrowBy(moved) && (condition.is(Op.EQ) || condition.is(Op.IN));
      }
    }
    String subquery = fixed ? null : subquery(ref, target);
    if (subquery != null) {
      target.block().where.add(subquery);
      target.block().narrowed = true;
      target.block().selective |= source.block().selective;
    }
  }

  /** Whether the server's equality is sure to hold wherever the driver's does. */
  static boolean compareAlike(SqlType one, SqlType other) {
    Kind kind = one.kind();
    if (kind.isInteger() && other.kind().isInteger()) {
      return true;
    } else if (kind.isText() && other.kind().isText()) {
      return Objects.equals(one.collation(), other.collation())
          && one.members().isEmpty()
          && other.members().isEmpty();
    }
    return kind == other.kind() && (kind == Kind.DECIMAL || kind.hasDate() || kind.isBinary());
  }

  /** Whether a test of the key with constants has the same outcome for an equal value there. */
  private boolean holdsAlike(Term.Call condition, Term.Ref other) {
    SqlType type = key.type();
    return key.symbol().isSecret() == other.symbol().isSecret()
        && condition.operands().stream()
            .filter(Terms::isConstant)
            .map(Term::type)
            .allMatch(
                constant ->
                    type.kind().isText()
                        ? constant.kind().isText() && constant.coercibility() > type.coercibility()
                        : type.kind().isInteger()
                            ? constant.kind().isInteger()
                            : type.equals(other.type()));
  }

  private @Nullable String subquery(Term.Ref own, ServerStage target) throws SQLException {
    Block rows = source.block();
    String lock = rows.lock;
    // A locking read sees rows that are added meanwhile, unless it locks the gaps too.
    boolean sameRows =
        lock == null
            ? target.block().lock == null
            : target.block().lock != null
                && !lock.endsWith("SKIP LOCKED")
                && !workspace.binding().schemas().locksMatchesOnly();
    if (!sameRows
        || (!rows.narrowed && rows.limit == null)
        || !workspace.queries().has(QueryTrait.NARROWS_BY_SUBQUERY)
        || !workspace.binding().schemas().readsTablesTwice()) {
      return null;
    }
    Comparisons.Pair pair = pair(own, target.renderer(), key, source.renderer());
    if (pair == null || !rows.makeRepeatable()) {
      return null;
    }
    String select = rows.select(List.of(pair.right() + " AS k"));
    // MySQL has no LIMIT in a subquery under IN.
    String keys =
        rows.limit == null ? select : "SELECT k FROM (" + select + ") " + workspace.newAlias();
    return keys.length() > LONGEST_REPEATED ? null : "(" + pair.left() + " IN (" + keys + "))";
  }

  /**
   * Two columns of different blocks, in a form in which the server can tell that they are equal.
   */
  static Comparisons.@Nullable Pair pair(Term own, Renderer renderer, Term key, Renderer source)
      throws SQLException {
    Comparisons comparisons = renderer.comparisons();
    Comparisons.Side left = comparisons.side(own);
    Comparisons.Side right = source.comparisons().side(key);
    if (left.remote() instanceof Remote.Clear one && right.remote() instanceof Remote.Clear other) {
      return new Comparisons.Pair(one.value().get(), other.value().get());
    }
    boolean encrypted =
        left.remote() instanceof Remote.Encrypted && right.remote() instanceof Remote.Encrypted;
    List<Form> forms = encrypted ? comparisons.forms(left, right, false, false) : List.of();
    return forms.isEmpty() ? null : comparisons.pair(left, right, forms.get(0), false);
  }
}
