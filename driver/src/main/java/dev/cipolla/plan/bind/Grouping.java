package dev.cipolla.plan.bind;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Fault;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.TableKeys;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.sql.Op;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules on what a grouped or DISTINCT query may show and sort by. */
final class Grouping {
  private final List<Term> known;
  private final Set<Symbol> determined = new HashSet<>();
  private final Set<Term> neverNull = new HashSet<>();

  private final boolean byPrimaryKeys;

  private Grouping(List<Term> keys, boolean byPrimaryKeys) {
    this.byPrimaryKeys = byPrimaryKeys;
    this.known = keys;
  }

  /** Raises the database's error for a column that the keys do not determine. */
  static void check(Binding binding, Relation input, List<Term> keys, List<Term> used, Scope scope)
      throws SQLException {
    if (!binding
        .schemas()
        .dialect()
        .queries()
        .requiresFullGrouping(binding.schemas().environment())) {
      return;
    }
    Grouping grouping =
        new Grouping(
            keys,
            binding.schemas().dialect().queries().has(QueryTrait.ONLY_PRIMARY_KEYS_DETERMINE));
    keys.forEach(grouping::determine);
    for (int before = -1; before != grouping.determined.size(); ) {
      before = grouping.determined.size();
      grouping.follow(input);
    }
    for (Term term : used) {
      Symbol stray = stray(term, keys, scope, grouping.determined);
      if (stray != null) {
        throw (keys.isEmpty() ? Fault.NOT_AGGREGATED : Fault.NOT_GROUPED)
            .error("The column '" + stray + "' is neither aggregated nor determined by GROUP BY");
      }
    }
  }

  static void checkSelected(List<Term> sorted, List<Term> selected, Scope scope)
      throws SQLException {
    for (Term term : sorted) {
      Symbol stray = stray(term, selected, scope, Set.of());
      if (stray != null) {
        throw Fault.ORDER_NOT_SELECTED.error(
            "ORDER BY reads the column '" + stray + "', which SELECT DISTINCT does not show");
      }
    }
  }

  /** A column of the scope that the term reads outside the allowed terms and symbols. */
  static @Nullable Symbol stray(Term term, List<Term> allowed, Scope scope, Set<Symbol> symbols) {
    if (allowed.contains(term) || term.is("ANY_VALUE")) {
      return null;
    }
    if (term instanceof Term.Call) {
      return term.operands().stream()
          .map(operand -> stray(operand, allowed, scope, symbols))
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    }
    return Terms.symbols(term).stream()
        .filter(
            symbol ->
                scope.owns(symbol) && !symbols.contains(symbol) && !allowed.contains(symbol.ref()))
        .findFirst()
        .orElse(null);
  }

  private void follow(Relation relation) {
    if (byPrimaryKeys && relation instanceof Relation.Scan scan) {
      scan.table()
          .primaryKey()
          .filter(
              key ->
                  key.columns().stream()
                      .allMatch(
                          name ->
                              determined.contains(
                                  scan.symbol(scan.table().column(name).orElseThrow()))))
          .ifPresent(key -> determined.addAll(scan.columns()));
    } else if (byPrimaryKeys
        && !(relation instanceof Relation.Filter || relation instanceof Relation.Join)) {
      return;
    } else if (relation instanceof Relation.Scan scan) {
      for (List<Column> key : TableKeys.unique(scan.table())) {
        if (key.stream()
            .allMatch(
                column ->
                    determined.contains(scan.symbol(column))
                        && (!column.nullable() || neverNull.contains(scan.symbol(column).ref())))) {
          determined.addAll(scan.columns());
        }
      }
    } else if (relation instanceof Relation.Filter filter) {
      filter.conditions().forEach(this::equate);
      filter.conditions().forEach(this::noteRejectedNulls);
      follow(filter.input());
    } else if (relation instanceof Relation.Join join) {
      join.conditions().forEach(this::equate);
      follow(join.left());
      follow(join.right());
    } else if (relation instanceof Relation.Project project) {
      project.definitions().forEach((symbol, term) -> equate(symbol.ref(), term));
      follow(project.input());
    } else if (relation instanceof Relation.Aggregate aggregate) {
      if (aggregate.keys().stream().allMatch(this::isDetermined)) {
        aggregate.calls().forEach(call -> determined.add(call.result()));
      }
      follow(aggregate.input());
    } else if (relation instanceof Relation.Sort sort) {
      follow(sort.input());
    } else if (relation instanceof Relation.Limit limit) {
      follow(limit.input());
    } else if (relation instanceof Relation.Window window) {
      follow(window.input());
    }
  }

  private void noteRejectedNulls(Term condition) {
    if (condition.is(Op.NOT) && condition.operands().get(0).is(Op.IS_NULL)) {
      neverNull.addAll(condition.operands().get(0).operands());
    } else if (Stream.of(Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE, Op.LIKE)
        .anyMatch(condition::is)) {
      neverNull.addAll(condition.operands());
    }
  }

  private void equate(Term condition) {
    if (condition.is(Op.EQ) && !byPrimaryKeys) {
      equate(condition.operands().get(0), condition.operands().get(1));
    }
  }

  private void equate(Term left, Term right) {
    if (isDetermined(left)) {
      determine(right);
    }
    if (isDetermined(right)) {
      determine(left);
    }
  }

  private void determine(Term term) {
    if (term instanceof Term.Ref ref) {
      determined.add(ref.symbol());
    }
  }

  private boolean isDetermined(Term term) {
    return known.contains(term) || determined.containsAll(Terms.symbols(term));
  }
}
