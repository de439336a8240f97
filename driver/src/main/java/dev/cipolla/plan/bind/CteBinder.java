package dev.cipolla.plan.bind;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Statement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Binds one use of a common table expression. Each use is bound afresh, as a view is. */
final class CteBinder {
  private final QueryBinder queries;
  private final Binding binding;
  private final Scope.Cte cte;
  private final Query query;
  private final Set<Symbol> outer = new LinkedHashSet<>();

  CteBinder(QueryBinder queries, Scope.Cte cte) {
    this.queries = queries;
    this.binding = queries.binding();
    this.cte = cte;
    this.query = cte.definition().query();
  }

  Bound bind(Scope use) throws SQLException {
    Relation.Previous previous = cte.previous();
    if (previous != null) {
      return new Bound(previous, fields(cte.names(), previous.columns()));
    }
    Scope scope = cte.scope().capture(outer);
    Bound bound =
        cte.definition().recursive() && readsItself(query.body())
            ? recursive(scope.with(query.with()))
            : queries.bind(query, scope);
    use.reads(outer, cte.scope());
    return bound;
  }

  private boolean readsItself(Query.Body body) {
    return Mentions.of(new Statement.Select(Query.of(body))).tables().stream()
        .anyMatch(
            table ->
                table.database() == null
                    && binding.sameTable(table.name(), cte.definition().name()));
  }

  private Bound recursive(Scope scope) throws SQLException {
    List<Query.Body> steps = new ArrayList<>();
    Query.Body first = query.body();
    boolean all = true;
    while (readsItself(first)) {
      if (!(first instanceof Query.SetOperation union)
          || union.kind() != Query.SetKind.UNION
          || !query.orderBy().isEmpty()
          || (!steps.isEmpty() && union.all() != all)) {
        throw Errors.refusal(
            "this form of the recursive query '" + cte.definition().name() + "'",
            "Write it as a first SELECT, then UNION or UNION ALL, then the SELECT that repeats.");
      }
      all = union.all();
      steps.add(0, union.right());
      first = union.left();
    }
    Bound anchor = queries.bind(Query.of(first), scope);
    Bound rows = repeat(anchor, steps, all, scope, binding.secrets().anyProtected(anchor.terms()));
    return queries.limit(query, rows, scope);
  }

  private Bound repeat(
      Bound anchor, List<Query.Body> bodies, boolean all, Scope scope, boolean anySecret)
      throws SQLException {
    List<String> names = anchor.fields().stream().map(Field::name).toList();
    List<Symbol> columns = new ArrayList<>();
    for (Term term : anchor.terms()) {
      columns.add(
          new Symbol(
              cte.definition().name() + " column " + (columns.size() + 1),
              term.type(),
              anySecret,
              List.of(term)));
    }
    Object identity = new Object();
    List<Relation.Branch> steps = new ArrayList<>();
    for (Query.Body body : bodies) {
      List<Symbol> last =
          columns.stream()
              .map(
                  column -> binding.symbol(column.toString(), column.type(), List.of(column.ref())))
              .toList();
      var inside =
          new Scope.Cte(cte.definition(), scope, new Relation.Previous(last, identity), names);
      Bound step = queries.bind(Query.of(body), scope.with(inside));
      if (step.fields().size() != columns.size()) {
        throw Fault.SET_COLUMN_COUNT.error(
            "The used SELECT statements have a different number of columns");
      }
      if (!anySecret && binding.secrets().anyProtected(step.terms())) {
        // Protected values can move to any column as the query repeats.
        return repeat(anchor, bodies, all, scope, true);
      }
      for (int i = 0; i < columns.size(); i++) {
        columns.get(i).addSource(step.terms().get(i));
      }
      steps.add(step.branch());
    }
    return new Bound(
        new Relation.Recursive(anchor.branch(), steps, all, columns, identity),
        fields(names, columns));
  }

  private static List<Field> fields(List<String> names, List<Symbol> columns) {
    return IntStream.range(0, names.size())
        .mapToObj(i -> Field.of(names.get(i), columns.get(i).ref()))
        .toList();
  }
}
