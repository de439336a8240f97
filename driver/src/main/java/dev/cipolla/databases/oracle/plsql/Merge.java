package dev.cipolla.databases.oracle.plsql;

import dev.cipolla.databases.oracle.eval.OracleErrors;
import dev.cipolla.error.Errors;
import dev.cipolla.routine.Machine;
import dev.cipolla.routine.Scope;
import dev.cipolla.routine.Sql;
import dev.cipolla.routine.Step;
import dev.cipolla.routine.Target;
import dev.cipolla.schema.SqlText;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads MERGE. One query tells for each row of the source whether it has a match; then each becomes
 * an UPDATE or an INSERT, in which the source's columns are variables.
 */
final class Merge {

  private final PlSqlSource source;
  private final Scope scope;
  private final Tokens in;
  private final List<Target.Local> columns = new ArrayList<>();
  private String table = "";
  private String target = "";
  private String on = "";
  private String filter = "";
  private @Nullable Sql update;
  private @Nullable Sql delete;
  private @Nullable Sql insert;
  private @Nullable Sql insertFilter;

  Merge(PlSqlSource source, Scope scope) {
    this.source = source;
    this.scope = scope;
    this.in = source.in;
  }

  Step read() throws SQLException {
    in.expect("MERGE", "INTO");
    int start = in.position();
    in.qualifiedName();
    String name = in.peek(-1).text();
    table = in.source(start, in.position());
    in.until("USING");
    String alias = in.peek(-1).text();
    target = in.source(start, in.position());
    in.expect("USING");
    String rows = in.until("ON");
    String rowAlias = in.peek(-1).isName() ? in.peek(-1).text() : "merged";
    rows += in.peek(-1).isName() ? "" : " \"merged\"";
    in.expect("ON");
    int clauses = in.position();
    on = "(" + in.balanced() + ")";
    Set<String> matched = targetColumns(clauses, in.position(), alias);
    in.until(";");
    Set<String> words = SqlText.names(in.source(clauses, in.position()), in.syntax());
    if (words.contains("select")
        && Shape.split("SELECT " + in.source(clauses, in.position()), in.syntax())
            .get(0)
            .tableNames()
            .contains(Scope.fold(name))) {
      throw in.unsupported("a MERGE that reads its own table in a subquery outside USING");
    }
    Scope outer = scope.nested();
    Sql everything = source.parse(outer, "SELECT * FROM " + rows);
    List<Expr> single = singleRow(everything);
    List<String> labels =
        single != null && single.isEmpty() ? List.of() : source.labels(everything);
    for (String label : labels) {
      Target.Local column = PlSqlSource.define(scope, rowAlias + "." + label, null);
      scope.variables.put(Scope.fold(label), column);
      columns.add(column);
    }
    in.seek(clauses);
    in.balanced();
    clauses(matched);
    Step.Work work =
        single != null ? one(single, outer) : many(rows, rowAlias, labels, words, outer);
    return new Step.Action(machine -> PlSql.atomically(machine.raw(), () -> work.run(machine)));
  }

  /** The names among these tokens that may be columns of the target. */
  private Set<String> targetColumns(int from, int to, String alias) {
    return IntStream.range(from, to)
        .filter(
            i ->
                in.get(i).isName()
                    && (!in.get(i - 1).is(".") || in.get(i - 2).text().equals(alias)))
        .mapToObj(i -> in.get(i).text())
        .collect(Collectors.toSet());
  }

  private void clauses(Set<String> matched) throws SQLException {
    do {
      if (insert == null && in.accept("WHEN", "NOT")) {
        in.expect("MATCHED", "THEN", "INSERT");
        String names =
            in.at("(")
                ? "(" + in.balanced().replaceAll("(\"[^\"]+\"|[\\w$#]+)\\s*\\.", "") + ")"
                : "";
        in.expect("VALUES");
        insert =
            source.checked(
                scope, "INSERT INTO " + table + " " + names + " VALUES (" + in.balanced() + ")");
        insertFilter =
            in.accept("WHERE")
                ? source.checked(scope, "SELECT 1 FROM DUAL WHERE " + source.expression())
                : null;
      } else if (update == null) {
        in.expect("WHEN", "MATCHED", "THEN", "UPDATE", "SET");
        update(matched);
      } else {
        throw in.unexpected("the end of the statement");
      }
    } while (in.at("WHEN"));
  }

  private void update(Set<String> matched) throws SQLException {
    int start = in.position();
    do {
      in.qualifiedName();
      if (matched.contains(in.peek(-1).text())) {
        throw OracleErrors.error(38104, "Columns referenced in the ON Clause cannot be updated");
      }
      in.expect("=");
      if (!in.accept("DEFAULT")) {
        source.expression();
      }
    } while (in.accept(","));
    String assignments = in.source(start, in.position());
    filter = in.accept("WHERE") ? " AND (" + source.expression() + ")" : "";
    update =
        source.checked(scope, "UPDATE " + target + " SET " + assignments + " WHERE " + on + filter);
    if (in.accept("DELETE", "WHERE")) {
      delete =
          source.checked(
              scope,
              "DELETE FROM " + target + " WHERE " + on + " AND (" + source.expression() + ")");
    }
  }

  /** The values of a source that is one row of DUAL, or else null. */
  private static @Nullable List<Expr> singleRow(Sql everything) {
    From from = ((Query.Select) ((Statement.Select) everything.statement()).query().body()).from();
    if (from instanceof From.Derived derived
        && derived.query().body() instanceof Query.Select row
        && derived
            .query()
            .equals(
                Query.of(new Query.Select(false, row.items(), null, null, List.of(), false, null)))
        && row.items().stream().allMatch(Query.Single.class::isInstance)) {
      return row.items().stream().map(item -> ((Query.Single) item).expr()).toList();
    }
    return from == null ? List.of() : null;
  }

  /** Each value is computed by itself, so that a secret one does not make the others secret. */
  private Step.Work one(List<Expr> row, Scope outer) throws SQLException {
    List<Sql> values = row.stream().map(outer::expression).toList();
    IntStream.range(0, values.size())
        .forEach(i -> source.assignment(columns.get(i), values.get(i)));
    Sql matches = source.checked(scope, "SELECT COUNT(*) FROM " + target + " WHERE " + on);
    return machine -> {
      for (int i = 0; i < values.size(); i++) {
        machine.set(columns.get(i), machine.evaluate(values.get(i), List.of(columns.get(i))));
      }
      source.count(
          machine, apply(machine, machine.query(matches, List.of()).values().get(0).get(0)));
    };
  }

  private Step.Work many(
      String rows, String alias, List<String> labels, Set<String> words, Scope outer)
      throws SQLException {
    StringJoiner items = new StringJoiner(", ");
    List<Target> used = new ArrayList<>();
    for (int i = 0; i < labels.size(); i++) {
      if (words.contains(Scope.fold(labels.get(i)))) {
        items.add(
            SqlText.name(alias, in.syntax()) + "." + SqlText.name(labels.get(i), in.syntax()));
        used.add(columns.get(i));
      }
    }
    items.add("(SELECT COUNT(*) FROM " + target + " WHERE " + on + ")");
    // The updates come first, and so meet no inserted row.
    Sql query =
        source.parse(
            outer,
            "SELECT " + items + " FROM " + rows + " ORDER BY " + (used.size() + 1) + " DESC");
    source.noted(new Step.SelectInto(query, used));
    Sql twice =
        update == null
            ? null
            : source.checked(
                outer,
                "SELECT 1 FROM "
                    + target
                    + " WHERE (SELECT COUNT(*) FROM "
                    + rows
                    + " WHERE "
                    + on
                    + filter
                    + ") > 1 FETCH FIRST ROW ONLY");
    return machine -> {
      if (twice != null && !machine.query(twice, List.of()).values().isEmpty()) {
        throw OracleErrors.error(30926, "unable to get a stable set of rows in the source tables");
      }
      long count = 0;
      for (List<Value> row : machine.query(query, PlSqlSource.columns(used)).values()) {
        PlSqlSource.store(machine, used, row.subList(0, used.size()));
        count += apply(machine, row.get(used.size()));
      }
      source.count(machine, count);
    };
  }

  /** Gives the rows that one row of the source has changed. */
  private long apply(Machine machine, Value matches) throws SQLException {
    long matched = ((Number) Objects.requireNonNull(matches.content())).longValue();
    if (matched > 0) {
      long updated = update == null ? 0 : machine.write(update).count();
      if (delete != null && updated > 0) {
        if (updated < matched) {
          throw Errors.refusal(
              "a MERGE with DELETE that updates only some of the rows that one row matches",
              "Run an UPDATE and a DELETE.");
        }
        machine.write(delete);
      }
      // Without a filter, an UPDATE finds nothing only if the row has been deleted meanwhile.
      if (updated > 0 || update == null || !filter.isEmpty()) {
        return updated;
      }
    }
    if (insert == null
        || (insertFilter != null && machine.query(insertFilter, List.of()).values().isEmpty())) {
      return 0;
    }
    return machine.write(insert).count();
  }
}
