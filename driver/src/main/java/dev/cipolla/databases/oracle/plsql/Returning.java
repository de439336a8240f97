package dev.cipolla.databases.oracle.plsql;

import dev.cipolla.error.Errors;
import dev.cipolla.exec.Result;
import dev.cipolla.routine.Machine;
import dev.cipolla.routine.Scope;
import dev.cipolla.routine.Sql;
import dev.cipolla.routine.Step;
import dev.cipolla.routine.Target;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads an INSERT, UPDATE or DELETE. With RETURNING INTO, the one row is found by its primary key,
 * and read with an ordinary query while it is locked.
 */
final class Returning {
  private final PlSqlSource source;
  private final Scope scope;
  private final Tokens in;
  private final List<Target.Local> keys = new ArrayList<>();
  private final List<Expr> values = new ArrayList<>();
  private List<Target> targets = List.of();
  private List<Column> key = List.of();

  Returning(PlSqlSource source, Scope scope) {
    this.source = source;
    this.scope = scope;
    this.in = source.in;
  }

  Step write() throws SQLException {
    Statement statement = Parser.statement(in);
    if (!in.accept("RETURNING")) {
      Sql sql = checked(statement);
      return new Step.Action(machine -> source.count(machine, machine.write(sql).count()));
    }
    do {
      values.add(Parser.expression(in));
      if (values.get(values.size() - 1) instanceof Expr.Aggregate) {
        throw in.unsupported("an aggregate in RETURNING");
      }
    } while (in.accept(","));
    in.expect("INTO");
    targets = source.targets(scope);
    Step.Work work;
    if (statement instanceof Statement.Insert insert) {
      work = insert(insert);
    } else if (statement instanceof Statement.Update update) {
      work = update(update);
    } else {
      work = delete((Statement.Delete) statement);
    }
    return new Step.Action(machine -> PlSql.atomically(machine.raw(), () -> work.run(machine)));
  }

  private Sql checked(Statement statement) {
    return source.noted(new Step.Run(scope.sql(statement))).sql();
  }

  /** Finds the table, and gives each column of its key a variable. */
  private Table table(From from) throws SQLException {
    if (!(from instanceof From.Named named)) {
      throw in.unsupported("RETURNING on a write through a subquery");
    }
    Table table = source.table(named.database(), named.name());
    key =
        table.primaryKey().map(Table.Index::columns).orElse(List.of()).stream()
            .map(name -> table.column(name).orElseThrow())
            .toList();
    if (key.isEmpty()) {
      throw in.unsupported("RETURNING on a table without a primary key");
    }
    for (Column column : key) {
      keys.add(
          PlSqlSource.define(
              scope,
              "key " + column.name(),
              column.type().kind() == Kind.OPAQUE ? null : column.type()));
    }
    return table;
  }

  private static Expr name(String name) {
    return new Expr.Name(List.of(name));
  }

  private Expr byKey() {
    List<Expr> parts =
        IntStream.range(0, key.size())
            .<Expr>mapToObj(
                i -> Expr.Call.of(Op.EQ, name(key.get(i).name()), name(keys.get(i).name())))
            .toList();
    return parts.size() == 1 ? parts.get(0) : new Expr.Call(Op.AND, null, parts);
  }

  private Step.SelectInto select(
      List<Expr> items,
      List<? extends Target> into,
      From from,
      @Nullable Expr where,
      @Nullable Expr limit) {
    Query.Select select =
        new Query.Select(
            false,
            items.stream().<Query.Item>map(item -> new Query.Single(item, "value", true)).toList(),
            from,
            where,
            List.of(),
            false,
            null);
    Query query = new Query(List.of(), select, List.of(), limit, null, "FOR UPDATE");
    return source.noted(
        new Step.SelectInto(scope.sql(new Statement.Select(query)), List.copyOf(into)));
  }

  /** Tells whether there was a row. */
  private static boolean read(Machine machine, Step.SelectInto select) throws SQLException {
    List<List<Value>> rows =
        machine.query(select.query(), PlSqlSource.columns(select.targets())).values();
    if (rows.size() > 1) {
      throw PlSqlSource.tooManyRows();
    } else if (!rows.isEmpty()) {
      PlSqlSource.store(machine, select.targets(), rows.get(0));
    }
    return !rows.isEmpty();
  }

  private Step.Work reading(From table) {
    Step.SelectInto select = select(values, targets, table, byKey(), null);
    return machine -> {
      if (!read(machine, select)) {
        throw Errors.refusal(
            "RETURNING for a row whose key a trigger has changed",
            "Take the key from a sequence in the statement.");
      }
    };
  }

  private Step.Work insert(Statement.Insert insert) throws SQLException {
    Table table = table(insert.table());
    List<String> columns =
        new ArrayList<>(
            insert.columns().isEmpty()
                ? table.columns().stream()
                    .filter(column -> !column.invisible())
                    .map(Column::name)
                    .toList()
                : insert.columns());
    if (insert.rows().size() != 1 || insert.rows().get(0).size() != columns.size()) {
      throw in.unsupported("RETURNING on an INSERT of anything but one value for each column");
    }
    List<Expr> row = new ArrayList<>(insert.rows().get(0));
    Map<Target, Sql> computed = new LinkedHashMap<>();
    List<Target> generated = new ArrayList<>();
    for (int i = 0; i < key.size(); i++) {
      Column column = key.get(i);
      int at = columns.indexOf(column.name());
      Expr value = at < 0 || row.get(at) instanceof Expr.Default ? null : row.get(at);
      String fallback = column.defaultSql();
      if (value == null && column.autoIncrement()) {
        generated.add(keys.get(i));
        continue;
      } else if (value == null && fallback == null) {
        throw in.unsupported("RETURNING where only a trigger could supply the key");
      }
      Sql sql =
          scope.expression(
              value != null
                  ? value
                  : Parser.expression(Objects.requireNonNull(fallback), in.syntax()));
      source.assignment(keys.get(i), sql);
      computed.put(keys.get(i), sql);
      if (at < 0) {
        columns.add(column.name());
        row.add(name(keys.get(i).name()));
      } else {
        row.set(at, name(keys.get(i).name()));
      }
    }
    Sql write =
        checked(
            new Statement.Insert(
                insert.table(), columns, List.of(row), null, false, false, List.of()));
    Step.Work reading = reading(insert.table());
    return machine -> {
      for (Map.Entry<Target, Sql> part : computed.entrySet()) {
        machine.set(part.getKey(), machine.evaluate(part.getValue(), List.of(part.getKey())));
      }
      Result.Count count = machine.write(write);
      for (Target identity : generated) {
        machine.set(identity, Value.of(count.generatedKeys().get(0)));
      }
      reading.run(machine);
      source.count(machine, count.count());
    };
  }

  private Step.Work update(Statement.Update update) throws SQLException {
    table(update.from());
    for (Statement.Assignment assignment : update.assignments()) {
      List<String> parts = assignment.column().parts();
      if (key.stream().anyMatch(column -> column.isNamed(parts.get(parts.size() - 1)))) {
        throw in.unsupported("RETURNING on an UPDATE of the primary key");
      }
    }
    Sql write =
        checked(
            new Statement.Update(
                List.of(), update.from(), update.assignments(), byKey(), List.of(), null, false));
    Step.Work reading = reading(update.from());
    return onRow(
        update.from(),
        update.where(),
        update.limit(),
        machine -> {
          machine.write(write);
          reading.run(machine);
        });
  }

  private Step.Work delete(Statement.Delete delete) throws SQLException {
    table(delete.from());
    Sql write =
        checked(
            new Statement.Delete(
                List.of(), delete.targets(), delete.from(), byKey(), List.of(), null, false));
    Step.Work reading = reading(delete.from());
    return onRow(
        delete.from(),
        delete.where(),
        delete.limit(),
        machine -> {
          reading.run(machine);
          machine.write(write);
        });
  }

  private Step.Work onRow(
      From table, @Nullable Expr where, @Nullable Expr limit, Step.Work change) {
    Step.SelectInto lock =
        select(key.stream().map(column -> name(column.name())).toList(), keys, table, where, limit);
    return machine -> {
      boolean found = read(machine, lock);
      if (found) {
        change.run(machine);
      }
      source.count(machine, found ? 1 : 0);
    };
  }
}
