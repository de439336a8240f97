package dev.cipolla.admin.train;

import dev.cipolla.onion.Form;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.schema.Column;
import dev.cipolla.sql.Op;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the filters, joins and sums in the planner's tree of one statement, in which names are
 * resolved and views written out. It reads the tree and not the plan's hints, because a hint does
 * not say which other filter of the query would do as well.
 */
final class DemandFinder {
  /** The calls that the planner puts around a column without changing what it is compared by. */
  private static final Set<String> TRANSPARENT =
      Set.of(Term.Call.CHECKED, Term.Call.RETYPED, Term.Call.IF_PRESENT);

  private final Tables tables;
  private final Demands demands;
  private final String label;

  /** The symbols seen so far that show a table's column unchanged. */
  private final Map<Symbol, ColumnName> columns = new HashMap<>();

  DemandFinder(Tables tables, Demands demands, String label) {
    this.tables = tables;
    this.demands = demands;
    this.label = label;
  }

  void visitQuery(Relation query) throws SQLException {
    visit(query, null);
  }

  /**
   * Gives the filters that the enclosing SELECT could narrow its rows by. A SELECT ends at its
   * projection.
   *
   * @param topKey the first sort key, if only the first rows are wanted
   */
  private List<Demands.Filter> visit(Relation rows, @Nullable Term topKey) throws SQLException {
    List<Demands.Filter> filters = new ArrayList<>();
    if (rows instanceof Relation.Scan scan) {
      addColumns(scan);
    } else if (rows instanceof Relation.Filter filter) {
      filters.addAll(visit(filter.input(), null));
      List<Demands.Filter> own = filters(filter.conditions());
      filters.addAll(isGrouped(filter.input()) ? List.of() : own);
    } else if (rows instanceof Relation.Join join) {
      filters.addAll(visit(join.left(), null));
      filters.addAll(visit(join.right(), null));
      List<Demands.Filter> own = filters(join.conditions());
      filters.addAll(join.outer() ? List.of() : own);
    } else if (rows instanceof Relation.Project project) {
      visitSelect(project, topKey);
    } else if (rows instanceof Relation.Aggregate aggregate) {
      filters.addAll(visit(aggregate.input(), topKey));
      visitCalls(aggregate, filters);
    } else if (rows instanceof Relation.Limit limit) {
      boolean top = limit.count() != null && limit.input() instanceof Relation.Sort;
      visit(limit.input(), top ? ((Relation.Sort) limit.input()).keys().get(0).term() : null);
    } else if (rows instanceof Relation.Sort sort) {
      visit(sort.input(), topKey);
    } else if (rows instanceof Relation.Window window) {
      filters.addAll(visit(window.input(), null));
    } else if (rows instanceof Relation.SetOperation set) {
      visitBranches(set.branches(), set.columns());
    } else if (rows instanceof Relation.Recursive recursive) {
      visitBranches(List.of(recursive.anchor()), recursive.columns());
      visitBranches(recursive.steps(), List.of());
    }
    return filters;
  }

  private void addColumns(Relation.Scan scan) {
    for (Column column : scan.table().columns()) {
      ColumnName name = new ColumnName(scan.table().name(), column.name());
      if (scan.database() == null && tables.columns.containsKey(name)) {
        columns.put(scan.symbol(column), name);
      }
    }
  }

  private void visitSelect(Relation.Project project, @Nullable Term topKey) throws SQLException {
    List<Demands.Filter> filters = visit(project.input(), null);
    for (Map.Entry<Symbol, Term> definition : project.definitions().entrySet()) {
      visitSubqueries(definition.getValue());
      alias(definition.getKey(), definition.getValue());
    }
    ColumnName sorted = topKey == null || isGrouped(project.input()) ? null : column(topKey);
    if (sorted != null) {
      filters.add(new Demands.Filter(Set.of(new Need(sorted, Form.OPE)), 0));
    }
    if (!filters.isEmpty()) {
      demands.narrowings.add(new Demands.Narrowing(label, filters));
    }
  }

  private static boolean isGrouped(Relation rows) {
    return rows instanceof Relation.Aggregate
        || (rows instanceof Relation.Filter having && isGrouped(having.input()));
  }

  /** Notes the sums. MIN and MAX alone read few rows, so they count as a filter. */
  private void visitCalls(Relation.Aggregate aggregate, List<Demands.Filter> filters) {
    Set<Need> extremes = new HashSet<>();
    boolean onlyExtremes = aggregate.keys().isEmpty();
    for (Relation.AggregateCall call : aggregate.calls()) {
      ColumnName column = call.arguments().isEmpty() ? null : column(call.arguments().get(0));
      if (column != null && Set.of("MIN", "MAX").contains(call.name())) {
        extremes.add(new Need(column, Form.OPE));
        continue;
      }
      onlyExtremes = false;
      if (column != null && !call.distinct() && Set.of("SUM", "AVG").contains(call.name())) {
        demands.sums.add(new Demands.Sum(label, column));
      }
    }
    if (onlyExtremes && !extremes.isEmpty()) {
      filters.add(new Demands.Filter(extremes, 0));
    }
  }

  /** The results stand for the first branch's columns. */
  private void visitBranches(List<Relation.Branch> branches, List<Symbol> results)
      throws SQLException {
    for (Relation.Branch branch : branches) {
      visitQuery(branch.relation());
    }
    for (int i = 0; i < results.size(); i++) {
      alias(results.get(i), branches.get(0).outputs().get(i));
    }
  }

  /** The filters that conditions offer, each of which the server could apply alone. */
  private List<Demands.Filter> filters(List<Term> conditions) throws SQLException {
    List<Demands.Filter> filters = new ArrayList<>();
    for (Term condition : conditions) {
      if (condition.is(Op.AND)) {
        filters.addAll(filters(condition.operands()));
      } else if (condition.is(Op.OR)) {
        either(condition.operands()).ifPresent(filters::add);
      } else {
        visitSubqueries(condition);
        if (condition instanceof Term.Call test) {
          comparison(test).ifPresent(filter -> filters.addAll(withBuckets(filter)));
        }
      }
    }
    return filters;
  }

  private Optional<Demands.Filter> comparison(Term.Call test) throws SQLException {
    Form form =
        switch (test.name()) {
          case Op.EQ, Op.SAME, Op.IN -> Form.DET;
          case Op.LT, Op.LE, Op.GT, Op.GE, Op.BETWEEN -> Form.OPE;
          case Op.LIKE -> Form.SEARCH;
          default -> null;
        };
    List<Term> variable =
        test.operands().stream().filter(term -> !Terms.symbols(term).isEmpty()).toList();
    if (test.is(Op.EQ) && variable.size() == 2) {
      addJoin(variable.get(0), variable.get(1));
    }
    Set<Symbol> symbols =
        variable.size() == 1 ? Set.copyOf(Terms.symbols(variable.get(0))) : Set.of();
    ColumnName column = symbols.size() == 1 ? columns.get(symbols.iterator().next()) : null;
    if (form == null || column == null) {
      return Optional.empty();
    } else if (column(variable.get(0)) == null) {
      // A function of the column. If the planner cannot see through it, the onion is taken back.
      if (!tables.facts(column).text()) {
        form = Form.OPE;
      } else if (form == Form.OPE) {
        return Optional.empty();
      }
    }
    // Without values, a range or a pattern is taken to be selective.
    double share = form == Form.DET ? tables.share(column) * (test.operands().size() - 1) : 0;
    return Optional.of(new Demands.Filter(Set.of(new Need(column, form)), share));
  }

  /** Buckets narrow a range too, and reveal less than order. */
  private List<Demands.Filter> withBuckets(Demands.Filter filter) {
    Need need = filter.needs().iterator().next();
    return need.form() == Form.OPE && tables.facts(need.column()).forms().contains(Form.BUCKET)
        ? List.of(
            new Demands.Filter(Set.of(new Need(need.column(), Form.BUCKET)), filter.share()),
            filter)
        : List.of(filter);
  }

  /** An OR narrows only if each of its sides does. */
  private Optional<Demands.Filter> either(List<Term> sides) throws SQLException {
    Set<Need> needs = new HashSet<>();
    double share = 0;
    boolean all = true;
    for (Term side : sides) {
      Optional<Demands.Filter> best =
          filters(List.of(side)).stream()
              .min(Comparator.comparingInt(f -> f.needs().stream().mapToInt(Need::exposure).sum()));
      all &= best.isPresent();
      best.ifPresent(filter -> needs.addAll(filter.needs()));
      share += best.map(Demands.Filter::share).orElse(0.0);
    }
    return all ? Optional.of(new Demands.Filter(needs, share)) : Optional.empty();
  }

  private void visitSubqueries(Term term) throws SQLException {
    for (Term operand : term.operands()) {
      visitSubqueries(operand);
    }
    if (term instanceof Term.Subquery subquery) {
      visitQuery(subquery.relation());
      if (subquery.use() == Term.Use.ANY && subquery.comparison().equals(Op.EQ)) {
        for (int i = 0; i < subquery.operands().size(); i++) {
          addJoin(subquery.operands().get(i), subquery.outputs().get(i));
        }
      }
    }
  }

  private void addJoin(Term left, Term right) {
    ColumnName first = column(left);
    ColumnName second = column(right);
    if (first != null && second != null) {
      demands.joins.add(new Demands.Join(label, first, second));
    }
  }

  private void alias(Symbol symbol, Term definition) {
    ColumnName column = column(definition);
    if (column != null) {
      columns.put(symbol, column);
    }
  }

  /** The table column that a term is, if it is nothing else. */
  private @Nullable ColumnName column(Term term) {
    if (term instanceof Term.Call call && TRANSPARENT.contains(call.name())) {
      return column(call.operands().get(call.operands().size() - 1));
    }
    return term instanceof Term.Ref ref ? columns.get(ref.symbol()) : null;
  }
}
