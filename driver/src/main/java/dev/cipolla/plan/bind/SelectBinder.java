package dev.cipolla.plan.bind;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Query;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds one SELECT, clause by clause. */
final class SelectBinder {
  private final QueryBinder queries;
  private final Binding binding;
  private final Query.Select select;
  private final Scope outer;
  private final GroupFunctions functions;
  private final Map<Symbol, Term> definitions = new LinkedHashMap<>();

  SelectBinder(QueryBinder queries, Query.Select select, Scope outer) {
    this.queries = queries;
    this.binding = queries.binding();
    this.select = select;
    this.outer = outer;
    this.functions = new GroupFunctions(binding);
  }

  Bound bind(List<Query.Ordering> orderBy, @Nullable String lock) throws SQLException {
    RepeatedKeys.identify(binding, select, orderBy);
    Bound from =
        select.from() == null
            ? new Bound(new Relation.Single(), List.of())
            : new FromBinder(queries, outer, table -> lock != null ? lock : queries.lock())
                .bind(select.from());
    Scope scope = outer.nest(from.fields());
    Relation rows = from.relation();
    if (select.where() != null) {
      rows = new Relation.Filter(rows, queries.terms(scope).conditions(select.where()));
    }
    List<Field> items = items(scope);
    List<Field> aliases = items.stream().map(Field::unqualified).toList();
    Scope withAliases = scope.with(new Scope.Aliases(aliases, Scope.Rank.AFTER_COLUMNS));
    List<Term> keys = groupKeys(withAliases, items);
    List<Term> having = having(scope, from.fields(), items, keys);
    List<Relation.SortKey> order =
        new TermBinder(queries, withAliases, functions, true).sortKeys(orderBy, items);
    checkWindows(withAliases);
    List<Relation.SortKey> distinctOn = distinctOn(withAliases, items, order);
    Term isFirst =
        distinctOn.isEmpty()
            ? null
            : functions.isFirst(distinctOn.stream().map(Relation.SortKey::term).toList(), order);
    List<Term> sorted = order.stream().map(Relation.SortKey::term).toList();
    List<Term> selected = items.stream().map(Field::term).toList();
    VariableAssignments assignments = binding.assignments();
    assignments.requireNone(keys, "GROUP BY");
    assignments.requireNone(sorted, "ORDER BY");
    if (select.distinct()) {
      assignments.requireNone(selected, "a query with DISTINCT");
      Grouping.checkSelected(sorted, selected, scope);
    } else if (!order.isEmpty() && (!keys.isEmpty() || readsSeveralTables(from.relation()))) {
      assignments.requireNoReads(selected, "a sorted join or grouping");
    }
    UnaryOperator<Term> afterGrouping = UnaryOperator.identity();
    if (!keys.isEmpty() || !functions.aggregates().isEmpty()) {
      List<Term> used = new ArrayList<>(selected);
      boolean strict =
          binding.schemas().dialect().queries().has(QueryTrait.ONLY_PRIMARY_KEYS_DETERMINE);
      used.addAll(keys.isEmpty() && !strict ? List.of() : sorted);
      used.addAll(strict ? having : List.of());
      Grouping.check(binding, rows, keys, used, scope);
      List<Symbol> rollup = new ArrayList<>();
      if (select.rollup()) {
        for (Term key : keys) {
          SqlType type = binding.semantics().rolledUp(key.type());
          rollup.add(binding.symbol(Terms.describe(key), type, List.of(key)));
        }
        afterGrouping = term -> rolledUp(term, keys, rollup);
        checkNoCorrelation(Stream.of(selected, sorted, having).flatMap(List::stream).toList());
      }
      rows = new Relation.Aggregate(rows, keys, functions.aggregates(), rollup);
    }
    if (!having.isEmpty()) {
      rows = new Relation.Filter(rows, having.stream().map(afterGrouping).toList());
    }
    if (!functions.windows().isEmpty()) {
      rows = new Relation.Window(rows, functions.windows(afterGrouping));
    }
    rows = isFirst == null ? rows : new Relation.Filter(rows, List.of(isFirst));
    return finish(rows, items, keys, order.isEmpty() ? distinctOn : order, afterGrouping);
  }

  /** ORDER BY must start with these keys, as far as it goes. */
  private List<Relation.SortKey> distinctOn(
      Scope scope, List<Field> items, List<Relation.SortKey> order) throws SQLException {
    List<Relation.SortKey> keys =
        new TermBinder(queries, scope, functions, false)
            .sortKeys(
                select.distinctOn().stream()
                    .map(key -> new Query.Ordering(key, false, null))
                    .toList(),
                items);
    Set<Term> unsorted = keys.stream().map(Relation.SortKey::term).collect(Collectors.toSet());
    for (Relation.SortKey key : order) {
      if (!unsorted.remove(key.term())
          && !unsorted.isEmpty()
          && keys.stream().noneMatch(own -> own.term().equals(key.term()))) {
        throw Fault.ORDER_NOT_SELECTED.error(
            "SELECT DISTINCT ON expressions must match initial ORDER BY expressions");
      }
    }
    return keys;
  }

  private Bound finish(
      Relation input,
      List<Field> items,
      List<Term> keys,
      List<Relation.SortKey> order,
      UnaryOperator<Term> afterGrouping) {
    List<Field> outputs = new ArrayList<>();
    Map<Term, Term> defined = new HashMap<>();
    for (Field item : items) {
      Term term = afterGrouping.apply(item.term());
      if (binding.assignments().occurIn(term)) {
        // It is computed last, for the rows that the query gives.
        outputs.add(item.with(term));
        continue;
      }
      if (select.distinct()
          || (keys.contains(item.term()) && !select.rollup())
          || !functions.windows().isEmpty()) {
        term = binding.materialised(term);
      }
      Symbol symbol =
          Symbol.alias(
              term, binding.semantics().ofAlias(term.type()), binding.secrets().isProtected(term));
      definitions.put(symbol, term);
      defined.putIfAbsent(item.term(), symbol.ref());
      outputs.add((select.rollup() ? item.orNull() : item).with(symbol.ref()));
    }
    Relation rows = new Relation.Project(input, definitions);
    if (select.distinct()) {
      rows =
          new Relation.Aggregate(
              rows, outputs.stream().map(Field::term).toList(), List.of(), List.of());
    }
    if (!order.isEmpty()) {
      rows =
          new Relation.Sort(
              rows,
              order.stream()
                  .map(
                      key ->
                          new Relation.SortKey(
                              defined.getOrDefault(key.term(), afterGrouping.apply(key.term())),
                              key.descending(),
                              key.nullsFirst()))
                  .toList());
    }
    return new Bound(rows, outputs);
  }

  private List<Field> items(Scope scope) throws SQLException {
    List<Field> items = new ArrayList<>();
    TermBinder terms = new TermBinder(queries, scope, functions, true).selecting(items);
    for (Query.Item item : select.items()) {
      if (item instanceof Query.Single single) {

        items.add(terms.field(single.expr()).named(single.label()));
      } else {
        items.addAll(scope.star(((Query.Star) item).table()));
      }
    }
    return items;
  }

  private List<Term> groupKeys(Scope scope, List<Field> items) throws SQLException {
    List<Term> keys = new ArrayList<>();
    for (Expr key : select.groupBy()) {
      Term term = TermBinder.positional(key, items);
      if (term == null && key instanceof Expr.Name name && name.parts().size() == 1) {
        // A table's column goes first, unless its name is ambiguous among the tables.
        Field item = scope.selected(items, name.parts());
        term = item != null && scope.onlyColumn(item.name()) == null ? item.term() : null;
      }
      term = term != null ? term : queries.terms(scope).bind(key);
      if (functions.readsResult(term)) {
        throw Fault.CANNOT_GROUP.error("Can't group on an aggregate or window function");
      }
      keys.add(term);
    }
    return keys;
  }

  /**
   * HAVING sees the grouped columns, then the select list's names, then the columns that it shows.
   */
  private List<Term> having(Scope scope, List<Field> columns, List<Field> items, List<Term> keys)
      throws SQLException {
    if (select.having() == null) {
      return List.of();
    }
    List<Field> visible =
        new ArrayList<>(columns.stream().filter(field -> keys.contains(field.term())).toList());
    addUnlessHidden(visible, items.stream().map(Field::unqualified).toList());
    List<Term> shown = items.stream().map(Field::term).toList();
    List<Field> behindAliases =
        columns.stream().filter(field -> shown.contains(field.term())).toList();
    addUnlessHidden(visible, behindAliases);
    behindAliases.forEach(field -> visible.add(field.with(Field.Reach.QUALIFIED)));
    boolean hides = binding.schemas().dialect().queries().havingSeesSelectedOnly();
    Scope names =
        scope.with(
            new Scope.Aliases(
                visible, hides ? Scope.Rank.WITHOUT_COLUMNS : Scope.Rank.BEFORE_COLUMNS));
    TermBinder terms = new TermBinder(queries, names, functions, false);
    return (keys.isEmpty() ? terms.withSubqueriesIn(names.columnsFirst()) : terms)
        .laterConditions(select.having());
  }

  private static void addUnlessHidden(List<Field> visible, List<Field> more) {
    visible.addAll(
        more.stream()
            .filter(
                added ->
                    visible.stream()
                        .noneMatch(field -> field.name().equalsIgnoreCase(added.name())))
            .toList());
  }

  /** The names in a window must exist, even if no function uses it. */
  private void checkWindows(Scope scope) throws SQLException {
    for (Expr.Window window : select.windows()) {
      TermBinder terms = new TermBinder(queries, scope, functions, false);
      terms.bind(window.partitionBy());
      terms.sortKeys(window.orderBy(), List.of());
    }
  }

  private static Term rolledUp(Term term, List<Term> keys, List<Symbol> rollup) {
    return Terms.replace(
        term, part -> keys.contains(part) ? rollup.get(keys.indexOf(part)).ref() : null);
  }

  private static void checkNoCorrelation(List<Term> terms) throws SQLException {
    for (Term term : terms) {
      if (Terms.contains(
          term, part -> part instanceof Term.Subquery && !Terms.symbols(part).isEmpty())) {
        throw Errors.refusal(
            "a subquery that reads the rows of a ROLLUP", "Put the ROLLUP in a derived table.");
      }
    }
  }

  /** The row of a query without FROM counts as no table. */
  private static boolean readsSeveralTables(Relation from) {
    return from instanceof Relation.Join join
        && (readsSeveralTables(join.left())
            || readsSeveralTables(join.right())
            || !(isOneRow(join.left()) || isOneRow(join.right())));
  }

  private static boolean isOneRow(Relation rows) {
    if (rows instanceof Relation.Project project) {
      return isOneRow(project.input());
    } else if (rows instanceof Relation.Filter filter) {
      return isOneRow(filter.input());
    }
    return rows instanceof Relation.Limit limit
        ? isOneRow(limit.input())
        : rows instanceof Relation.Single;
  }
}
