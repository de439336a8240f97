package dev.cipolla.databases.oracle.plsql;

import dev.cipolla.databases.oracle.eval.OracleErrors;
import dev.cipolla.dialect.SchemaDialect;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.routine.Machine;
import dev.cipolla.routine.Scope;
import dev.cipolla.routine.Sql;
import dev.cipolla.routine.Step;
import dev.cipolla.routine.Target;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the parts of the PL/SQL parser share: the tokens, the steps so far, and the database. */
final class PlSqlSource {
  final Tokens in;
  final List<Step> steps;
  final Target.Local rowCount = new Target.Local(PlSqlText.ROW_COUNT, SqlType.BIGINT);
  private final Runner runner;

  PlSqlSource(Tokens in, Runner runner) {
    this(in, runner, new ArrayList<>());
  }

  private PlSqlSource(Tokens in, Runner runner, List<Step> steps) {
    this.in = in;
    this.runner = runner;
    this.steps = steps;
  }

  /** For other text whose steps belong to the same routine. */
  PlSqlSource reading(String sql) throws SQLException {
    return new PlSqlSource(Tokens.of(sql, in.syntax()), runner, steps);
  }

  List<Procedure> packages() throws SQLException {
    return runner.catalog().schema().programs().functions().stream()
        .filter(PackageSource::isPackage)
        .toList();
  }

  /** Only the steps that are noted here are checked for what they would show the server. */
  <T extends Step> T noted(T step) {
    steps.add(step);
    return step;
  }

  /** A query or write whose rows go nowhere. */
  Sql checked(Scope scope, String sql) throws SQLException {
    return noted(new Step.Run(parse(scope, sql))).sql();
  }

  Sql parse(Scope scope, String sql) throws SQLException {
    Tokens tokens = Tokens.of(sql, in.syntax());
    Statement statement = Parser.statement(tokens);
    tokens.expectEnd();
    return scope.sql(statement);
  }

  Step assignment(Target target, Sql value) {
    return noted(new Step.Assign(List.of(target), value));
  }

  /** Takes an expression, and gives its text. */
  String expression() throws SQLException {
    int start = in.position();
    Parser.expression(in);
    return in.source(start, in.position());
  }

  List<Target> targets(Scope scope) throws SQLException {
    List<Target> targets = new ArrayList<>();
    do {
      targets.add(scope.target(in.next()));
    } while (in.accept(","));
    return targets;
  }

  /** Records the rows that a statement has touched. */
  void count(Machine machine, long rows) throws SQLException {
    machine.counted(rows);
    machine.set(rowCount, Value.of(rows));
  }

  /** The labels of a query's columns. */
  List<String> labels(Sql query) throws SQLException {
    Map<String, Value> values = new HashMap<>();
    query
        .variables()
        .forEach(
            (name, variable) ->
                values.put(
                    name,
                    new Value(Objects.requireNonNullElse(variable.type(), SqlType.NULL), null)));
    return runner.describe(query.statement(), values, Set.of()).columns().stream()
        .map(ResultColumn::label)
        .toList();
  }

  Table table(@Nullable String database, String name) throws SQLException {
    SchemaDialect schemas = runner.dialect().schemas();
    boolean own = database == null || database.equals(schemas.database(runner.raw()));
    Optional<Table> table = own ? runner.store().current().table(name) : Optional.empty();
    if (table.isEmpty()) {
      table = schemas.describe(runner.raw(), database, name);
    }
    return table.orElseThrow(() -> Fault.UNKNOWN_TABLE.error("table " + name + " does not exist"));
  }

  /** A variable that no scope has checked for a twin, as a record's field. */
  static Target.Local define(Scope scope, String name, @Nullable SqlType type) {
    Target.Local variable = new Target.Local(name, type);
    scope.variables.put(Scope.fold(name), variable);
    return variable;
  }

  static List<List<Target>> columns(List<? extends Target> targets) {
    return targets.stream().map(List::<Target>of).toList();
  }

  static void store(Machine machine, List<? extends Target> targets, List<Value> row)
      throws SQLException {
    if (row.size() != targets.size()) {
      throw Fault.VALUE_COUNT.error("the numbers of values and variables differ");
    }
    for (int i = 0; i < row.size(); i++) {
      machine.set(targets.get(i), row.get(i));
    }
  }

  static SQLException tooManyRows() {
    return OracleErrors.error(1422, "exact fetch returns more than requested number of rows");
  }
}
