package dev.cipolla.admin.train;

import dev.cipolla.error.Fault;
import dev.cipolla.onion.Form;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Statement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the filters, joins and sums of one statement, through its views and subqueries. */
final class Analyzer {
  private static final int MAX_VIEW_DEPTH = 32;

  private final Tables tables;
  private final Definitions definitions;
  private final Demands demands;
  private final String label;
  private int viewDepth;

  Analyzer(Tables tables, Definitions definitions, Demands demands, String label) {
    this.tables = tables;
    this.definitions = definitions;
    this.demands = demands;
    this.label = label;
  }

  void statement(Statement statement) throws SQLException {
    if (statement instanceof Statement.Select select) {
      query(select.query(), null);
    } else if (statement instanceof Statement.Insert insert && insert.query() != null) {
      query(insert.query(), null);
    } else if (statement instanceof Statement.Update update) {
      List<Query.Item> values = new ArrayList<>();
      update.assignments().forEach(set -> values.add(new Query.Single(set.value(), "", false)));
      Query.Select rows = reading(values, update.from(), update.where());
      query(new Query(update.with(), rows, update.orderBy(), update.limit(), null, null), null);
    } else if (statement instanceof Statement.Delete delete) {
      Query.Select rows = reading(List.of(), delete.from(), delete.where());
      query(new Query(delete.with(), rows, delete.orderBy(), delete.limit(), null, null), null);
    }
  }

  private static Query.Select reading(List<Query.Item> items, From from, @Nullable Expr where) {
    return new Query.Select(false, items, from, where, List.of(), false, null);
  }

  /** Gives the query's columns. */
  private List<Names.Field> query(Query query, @Nullable Names outer) throws SQLException {
    Names names = new Names(outer);
    for (Query.Cte cte : query.with()) {
      String name = cte.name().toLowerCase(Locale.ROOT);
      if (cte.recursive()) {
        names.commonTables.put(name, List.of());
      }
      names.commonTables.put(name, renamed(query(cte.query(), names), name, cte.columns()));
    }
    boolean top = query.limit() != null && !query.orderBy().isEmpty();
    return body(query.body(), names, top ? query.orderBy().get(0).key() : null);
  }

  private List<Names.Field> body(Query.Body body, Names outer, @Nullable Expr topKey)
      throws SQLException {
    if (body instanceof Query.Nested nested) {
      return query(nested.query(), outer);
    } else if (body instanceof Query.SetOperation set) {
      body(set.right(), outer, null);
      return body(set.left(), outer, null);
    }
    Query.Select select = (Query.Select) body;
    Names names = new Names(outer);
    List<Demands.Filter> filters = new ArrayList<>();
    if (select.from() != null) {
      from(select.from(), names, filters);
    }
    if (select.where() != null) {
      filters.addAll(filters(select.where(), names));
    }
    if (select.having() != null) {
      visit(select.having(), names);
    }
    List<Names.Field> columns = columns(select, names);
    if (select.groupBy().isEmpty()) {
      addExtremes(select, topKey, names, filters);
    }
    if (!filters.isEmpty()) {
      demands.narrowings.add(new Demands.Narrowing(label, filters));
    }
    return columns;
  }

  private List<Names.Field> columns(Query.Select select, Names names) throws SQLException {
    List<Names.Field> columns = new ArrayList<>();
    for (Query.Item item : select.items()) {
      if (item instanceof Query.Single single) {
        visit(single.expr(), names);
        columns.add(new Names.Field("", single.label(), names.column(single.expr())));
      } else {
        String table = ((Query.Star) item).table();
        names.fields.stream()
            .filter(field -> table == null || field.table().equalsIgnoreCase(table))
            .forEach(columns::add);
      }
    }
    return columns;
  }

  /** The first rows of an order, and MIN and MAX alone, select few rows too. */
  private static void addExtremes(
      Query.Select select, @Nullable Expr topKey, Names names, List<Demands.Filter> filters) {
    ColumnName sorted = topKey == null ? null : names.column(topKey);
    if (sorted != null) {
      filters.add(new Demands.Filter(Set.of(new Need(sorted, Form.OPE)), 0));
    }
    Set<Need> extremes = new HashSet<>();
    for (Query.Item item : select.items()) {
      ColumnName column =
          item instanceof Query.Single single
                  && single.expr() instanceof Expr.Aggregate call
                  && call.name().matches("MIN|MAX")
              ? names.column(call.arguments().get(0))
              : null;
      if (column == null) {
        return;
      }
      extremes.add(new Need(column, Form.OPE));
    }
    if (!extremes.isEmpty()) {
      filters.add(new Demands.Filter(extremes, 0));
    }
  }

  private void from(From from, Names names, List<Demands.Filter> filters) throws SQLException {
    if (from instanceof From.Derived table) {
      names.fields.addAll(renamed(query(table.query(), names), table.alias(), table.columns()));
    } else if (from instanceof From.Named table) {
      names.fields.addAll(named(table, names));
    } else if (from instanceof From.Join join) {
      int start = names.fields.size();
      from(join.left(), names, filters);
      int middle = names.fields.size();
      from(join.right(), names, filters);
      List<Demands.Filter> own = join.on() == null ? List.of() : filters(join.on(), names);
      if (join.kind() == From.JoinKind.INNER) {
        filters.addAll(own);
      }
      for (Names.Field left : names.fields.subList(start, middle)) {
        if (join.natural() || join.using().stream().anyMatch(left.name()::equalsIgnoreCase)) {
          names.fields.subList(middle, names.fields.size()).stream()
              .filter(right -> right.name().equalsIgnoreCase(left.name()))
              .forEach(right -> join(left.source(), right.source()));
        }
      }
    }
  }

  private List<Names.Field> named(From.Named table, Names names) throws SQLException {
    String alias = table.exposedName();
    List<Names.Field> common = names.commonTables.get(table.name().toLowerCase(Locale.ROOT));
    if (common != null) {
      return renamed(common, alias, List.of());
    }
    List<ColumnName> stored = tables.columnsOf(table.name());
    if (!stored.isEmpty()) {
      return stored.stream()
          .map(column -> new Names.Field(alias, column.column(), column))
          .toList();
    }
    Optional<From.Derived> view = definitions.view(table.name(), alias);
    if (view.isEmpty() && table.database() != null) {
      return List.of();
    } else if (view.isEmpty() || ++viewDepth > MAX_VIEW_DEPTH) {
      throw Fault.UNKNOWN_TABLE.error("There is no table or view " + table.name());
    }
    List<Names.Field> columns = query(view.get().query(), null);
    viewDepth--;
    return renamed(columns, alias, view.get().columns());
  }

  private static List<Names.Field> renamed(
      List<Names.Field> fields, String table, List<String> columns) {
    List<Names.Field> renamed = new ArrayList<>();
    for (Names.Field field : fields) {
      String name = renamed.size() < columns.size() ? columns.get(renamed.size()) : field.name();
      renamed.add(new Names.Field(table, name, field.source()));
    }
    return renamed;
  }

  /** The filters that a condition offers, each of which the server could apply alone. */
  private List<Demands.Filter> filters(Expr condition, Names names) throws SQLException {
    if (!(condition instanceof Expr.Call call)) {
      visit(condition, names);
      return List.of();
    } else if (call.name().equals(Op.AND)) {
      List<Demands.Filter> all = new ArrayList<>();
      for (Expr term : call.arguments()) {
        all.addAll(filters(term, names));
      }
      return all;
    } else if (call.name().equals(Op.OR)) {
      return either(call.arguments(), names);
    }
    visit(call, names);
    Form form =
        switch (call.name()) {
          case Op.EQ, Op.SAME, Op.IN -> Form.DET;
          case Op.LT, Op.LE, Op.GT, Op.GE, Op.BETWEEN -> Form.OPE;
          case Op.LIKE -> Form.SEARCH;
          default -> null;
        };
    List<Expr> variable = call.arguments().stream().filter(e -> !names.isConstant(e)).toList();
    if (call.name().equals(Op.EQ) && variable.size() == 2) {
      join(names.column(variable.get(0)), names.column(variable.get(1)));
    }
    ColumnName column = variable.size() == 1 ? names.column(variable.get(0)) : null;
    if (form == null || column == null) {
      return List.of();
    }
    // Without values, a range or a pattern is taken to be selective.
    double share = form == Form.DET ? tables.share(column) * (call.arguments().size() - 1) : 0;
    return List.of(new Demands.Filter(Set.of(new Need(column, form)), share));
  }

  /** An OR narrows only if each of its sides does. */
  private List<Demands.Filter> either(List<Expr> sides, Names names) throws SQLException {
    Set<Need> needs = new HashSet<>();
    double share = 0;
    boolean all = true;
    for (Expr side : sides) {
      Optional<Demands.Filter> best =
          filters(side, names).stream()
              .min(Comparator.comparingInt(f -> f.needs().stream().mapToInt(Need::exposure).sum()));
      all &= best.isPresent();
      best.ifPresent(filter -> needs.addAll(filter.needs()));
      share += best.map(Demands.Filter::share).orElse(0.0);
    }
    return all ? List.of(new Demands.Filter(needs, share)) : List.of();
  }

  /** Looks for subqueries and sums. */
  private void visit(Expr expr, Names names) throws SQLException {
    if (expr instanceof Expr.Call call) {
      for (Expr argument : call.arguments()) {
        visit(argument, names);
      }
    } else if (expr instanceof Expr.Aggregate call && call.name().matches("SUM|AVG")) {
      ColumnName column = call.distinct() ? null : names.column(call.arguments().get(0));
      if (column != null) {
        demands.sums.add(new Demands.Sum(label, column));
      }
    } else if (expr instanceof Expr.Subquery subquery) {
      query(subquery.query(), names);
    } else if (expr instanceof Expr.Exists exists) {
      query(exists.query(), names);
    } else if (expr instanceof Expr.Quantified test) {
      List<Names.Field> columns = query(test.query(), names);
      if (test.comparison().equals(Op.EQ) && columns.size() == 1) {
        join(names.column(test.left()), columns.get(0).source());
      }
    }
  }

  private void join(@Nullable ColumnName left, @Nullable ColumnName right) {
    if (left != null && right != null) {
      demands.joins.add(new Demands.Join(label, left, right));
    }
  }
}
