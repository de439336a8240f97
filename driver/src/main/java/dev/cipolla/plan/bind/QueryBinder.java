package dev.cipolla.plan.bind;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Query;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Binds queries: set operations, ordering and limits. {@link SelectBinder} does each SELECT.
 *
 * @param lock the locking clause for tables whose query has none
 * @param written the tables being written, which MySQL lets a subquery read only through a derived
 *     table
 */
public record QueryBinder(Binding binding, @Nullable String lock, List<Table> written, int depth) {
  private static final int MAX_DEPTH = 63;

  public QueryBinder(Binding binding) {
    this(binding, null, List.of(), 0);
  }

  public QueryBinder locking(@Nullable String newLock) {
    return new QueryBinder(binding, newLock, written, depth);
  }

  public QueryBinder writing(List<Table> tables) {
    return new QueryBinder(binding, lock, tables, depth);
  }

  QueryBinder derived() {
    return writing(List.of());
  }

  void checkReadable(Table table) throws SQLException {
    if (written.contains(table)) {
      throw Fault.TARGET_IN_SUBQUERY.error(
          "You can't specify target table '" + table.name() + "' for update in FROM clause");
    }
  }

  /** A binder for expressions without aggregates or windows. */
  public TermBinder terms(Scope scope) {
    return new TermBinder(this, scope, null, false);
  }

  public Bound bind(Query query, Scope outer) throws SQLException {
    if (depth > MAX_DEPTH) {
      throw Errors.limit(
          "queries and views nested this deeply", MAX_DEPTH, "Flatten the statement.");
    }
    binding.work(200);
    Scope scope = outer.with(query.with());
    QueryBinder inner = new QueryBinder(binding, lock, written, depth + 1);
    if (query.body() instanceof Query.Select select) {
      Bound rows = new SelectBinder(inner, select, scope).bind(query.orderBy(), query.lock());
      return binding
          .assignments()
          .rowByRow(limit(query, rows, scope), depth > 0, select.from() != null);
    }
    Bound rows =
        inner.locking(query.lock() != null ? query.lock() : lock).body(query.body(), scope);
    if (!query.orderBy().isEmpty()) {
      TermBinder terms = terms(scope.nest(rows.fields()));
      rows =
          new Bound(
              new Relation.Sort(rows.relation(), terms.sortKeys(query.orderBy(), rows.fields())),
              rows.fields());
    }
    return limit(query, rows, scope);
  }

  Bound limit(Query query, Bound rows, Scope scope) throws SQLException {
    if (query.limit() == null && query.offset() == null) {
      return rows;
    }
    TermBinder terms = terms(scope);
    return new Bound(
        new Relation.Limit(
            rows.relation(), terms.rowCount(query.limit()), terms.rowCount(query.offset())),
        rows.fields());
  }

  private Bound body(Query.Body body, Scope scope) throws SQLException {
    if (body instanceof Query.Nested nested) {
      return bind(nested.query(), scope);
    }
    if (!(body instanceof Query.SetOperation operation)) {
      return bind(Query.of(body), scope);
    }
    Deque<Query.Body> parts = new ArrayDeque<>();
    Query.Body rest = operation;
    while (rest instanceof Query.SetOperation same
        && same.kind() == operation.kind()
        && same.all() == operation.all()) {
      parts.addFirst(same.right());
      rest = same.left();
    }
    parts.addFirst(rest);
    List<Bound> branches = new ArrayList<>();
    for (Query.Body part : parts) {
      branches.add(body(part, scope));
    }
    return combine(operation, branches);
  }

  private Bound combine(Query.SetOperation operation, List<Bound> branches) throws SQLException {
    List<Field> first = branches.get(0).fields();
    if (branches.stream().anyMatch(branch -> branch.fields().size() != first.size())) {
      throw Fault.SET_COLUMN_COUNT.error(
          "The used SELECT statements have a different number of columns");
    }
    List<Symbol> columns = new ArrayList<>();
    List<Field> fields = new ArrayList<>();
    for (Field field : first) {
      List<Field> stacked =
          branches.stream().map(branch -> branch.fields().get(columns.size())).toList();
      List<Term> sources = stacked.stream().map(Field::term).toList();
      binding.secrets().meet(sources);
      SqlType type = binding.semantics().unify(sources.stream().map(Term::type).toList());
      Symbol column = binding.symbol(Terms.describe(field.term()), type, sources);
      columns.add(column);
      fields.add(
          new Field(
              null,
              field.name(),
              column.ref(),
              stacked.stream().anyMatch(Field::nullable),
              null,
              Field.Reach.ANY));
    }
    List<Relation.Branch> inputs = new ArrayList<>();
    for (Bound branch : branches) {
      inputs.add(
          operation.kind() == Query.SetKind.UNION
              ? branch.branch()
              : binding.checkedBranch(branch, columns));
    }
    return new Bound(
        new Relation.SetOperation(operation.kind(), operation.all(), inputs, columns), fields);
  }
}
