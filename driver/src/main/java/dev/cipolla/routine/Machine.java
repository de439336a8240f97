package dev.cipolla.routine;

import dev.cipolla.dialect.JdbcValues;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.UserVariables;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.VariableName;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The variables and results of one CALL, and the way to run a statement with them. */
public final class Machine {
  private final Runner runner;
  private Secrecy secrecy;
  private final Control control;

  private final @Nullable CallTransaction transaction;

  /**
   * The variables that have got protected data in a way that no analysis foresaw, as from a user
   * variable.
   */
  private final Set<Target> turnedSecret = new HashSet<>();

  private final long countedBefore;
  private Frame frame;

  private final List<Result> results = new ArrayList<>();
  private long rowCount;
  private long totalCount;
  private long foundRows;

  /**
   * Without a {@code transaction}, the caller sees to it that a failure leaves nothing half done.
   */
  public Machine(
      Runner runner,
      Secrecy secrecy,
      Control control,
      @Nullable Routine first,
      @Nullable CallTransaction transaction) {
    this.transaction = transaction;
    this.frame = new Frame(first, null, null);
    this.runner = runner;
    this.countedBefore = runner.nesting().rowsCounted();
    this.secrecy = secrecy;
    this.control = control;
  }

  /**
   * The result sets, and then a count.
   *
   * @param summed true for that of all statements, and false for the last one's
   */
  public List<Result> results(boolean summed) {
    List<Result> all = new ArrayList<>(results);
    all.add(
        new Result.Count(
            summed
                ? totalCount + runner.nesting().rowsCounted() - countedBefore
                : Math.max(rowCount, 0),
            List.of()));
    return all;
  }

  static SQLException resultInStatement(String kind) {
    return Fault.RESULT_IN_STATEMENT.error("Not allowed to return a result set from a " + kind);
  }

  static SQLException commitInStatement() {
    return Fault.COMMIT_IN_STATEMENT.error(
        "Explicit or implicit commit is not allowed in stored function or trigger.");
  }

  static void requireFitsInStatement(Step.Verbatim statement) throws SQLException {
    if (statement.kind() == Step.Verbatim.Kind.DEFINITION) {
      throw commitInStatement();
    } else if (statement.kind() == Step.Verbatim.Kind.DYNAMIC) {
      throw Fault.DYNAMIC_IN_STATEMENT.error(
          "Dynamic SQL is not allowed in stored function or trigger");
    }
  }

  /** Whether it runs for a trigger or function. */
  boolean isWithinStatement() {
    return runner.nesting().isActive();
  }

  long rowCount() {
    return rowCount;
  }

  /** Whether a variable's value must not reach the server. */
  boolean isSecret(Target target) {
    return secrecy.isSecret(target) || turnedSecret.contains(target);
  }

  /** Notes what the next value of a variable is made from. */
  void note(Target target, boolean secret) throws SQLException {
    if (secret && target instanceof Target.Local local && local.plainColumn() != null) {
      throw Secrecy.inPlainColumn(local);
    } else if (secret) {
      turnedSecret.add(target);
    } else if (target instanceof Target.OnServer) {
      turnedSecret.remove(target);
    }
  }

  /** Gives a variable a value that has its type already. */
  void initialise(Target.Local variable, Value value) {
    frame.values.put(variable, value);
  }

  Runner runner() {
    return runner;
  }

  Optional<CallTransaction> transaction() {
    return Optional.ofNullable(transaction);
  }

  Frame frame() {
    return frame;
  }

  void enter(Routine routine) {
    frame = new Frame(routine, frame, routine.account(frame.account));
  }

  void leave() {
    frame = Objects.requireNonNull(frame.caller);
  }

  public Value get(Target.Local variable) {
    SqlType type = variable.type();
    return frame.values.getOrDefault(variable, type == null ? Value.NULL : new Value(type, null));
  }

  public void set(Target target, Value value) throws SQLException {
    if (target instanceof Target.Local local) {
      SqlType type = local.type();
      frame.values.put(
          local,
          type == null
              ? asConstant(value)
              : type.kind() == Kind.OPAQUE
                  ? new Value(type, value.content())
                  : convert(value, type, local.name()));
    } else {
      Value typed = value.type().kind() == Kind.OPAQUE ? JdbcValues.typed(value.content()) : value;
      runner
          .variables()
          .set(VariableName.of(((Target.OnServer) target).text()), typed, isSecret(target));
    }
  }

  private Value convert(Value given, SqlType type, String name) throws SQLException {
    Value value = given.type().kind() == Kind.OPAQUE ? JdbcValues.typed(given.content()) : given;
    if (value.content() == null) {
      return new Value(type, null);
    }
    SqlType from = value.type().collation() == null ? asConstant(value).type() : value.type();
    return new Value(
        type, runner.semantics().assign(from, type, name).apply(value.content(), runner.context()));
  }

  private Value asConstant(Value value) throws SQLException {
    return new Value(runner.semantics().constantType(value.type()), value.content());
  }

  /** Computes an expression whose value goes to these targets. */
  public Value evaluate(Sql sql, List<Target> targets) throws SQLException {
    Target.Local variable = sql.variable(sql.expression());
    if (variable == null && !(sql.expression() instanceof Expr.Literal)) {
      Rows rows = runner.nesting().asExpression(() -> read(sql, List.of(targets), true));
      note(rows, targets, 0);
      return rows.values().get(0).get(0);
    }
    for (Target target : targets) {
      note(target, variable != null && isSecret(variable));
    }
    return variable != null ? get(variable) : ((Expr.Literal) sql.expression()).value();
  }

  /** Notes that a column of the rows goes to these targets. */
  private void note(Rows rows, List<Target> targets, int column) throws SQLException {
    for (Target target : targets) {
      note(target, column < rows.columns().size() && rows.columns().get(column).secret());
    }
  }

  boolean holds(Sql condition) throws SQLException {
    return Long.valueOf(1).equals(evaluate(condition, List.of()).content());
  }

  /** Runs a query, whose columns go to these targets. */
  public Rows query(Sql sql, List<List<Target>> columns) throws SQLException {
    return query(sql, columns, false);
  }

  /** With {@code assigns} the values go straight to the targets, and not through a cursor. */
  Rows query(Sql sql, List<List<Target>> columns, boolean assigns) throws SQLException {
    Rows rows = read(sql, columns, assigns);
    for (int i = 0; i < columns.size(); i++) {
      note(rows, columns.get(i), i);
    }
    found(rows.values().size());
    return rows;
  }

  private Rows read(Sql sql, List<List<Target>> columns, boolean assigns) throws SQLException {
    boolean keepsDigits =
        assigns && columns.stream().flatMap(List::stream).anyMatch(Machine::takesAllDigits);
    return Rows.read((Result.Rows) execute(sql, columns, keepsDigits));
  }

  /**
   * A quotient has more decimals than its type shows, and a declared or a user variable gets them.
   */
  private static boolean takesAllDigits(Target target) {
    return !(target instanceof Target.Local local) || local.type() != null;
  }

  /** Runs a write, or a query for the caller. */
  void run(Sql sql) throws SQLException {
    keep(execute(sql, List.of(), false));
  }

  /** Runs SQL as the application would. */
  void run(String sql) throws SQLException {
    for (Result result : runner.run(sql, List.of(), control)) {
      // The statement may have counted more rows than it gives.
      OptionalLong counted =
          result instanceof Result.Rows rows && rows.cursor().total() >= 0
              ? runner.foundRows()
              : OptionalLong.empty();
      keep(result);
      counted.ifPresent(this::found);
    }
  }

  /** Runs a statement that is kept as text. {@code steps} are those of the whole program. */
  void run(Step.Verbatim statement, List<Step> steps) throws SQLException {
    if (isWithinStatement()) {
      requireFitsInStatement(statement);
    }
    if (transaction != null && statement.kind() == Step.Verbatim.Kind.DEFINITION) {
      transaction.before("COMMIT");
    } else if (transaction != null && statement.kind() == Step.Verbatim.Kind.DYNAMIC) {
      transaction.beforeWrite();
    }
    UserVariables variables = runner.variables();
    for (Map.Entry<String, Target.Local> carrier : statement.carriers().entrySet()) {
      variables.hold(carrier.getKey(), get(carrier.getValue()), isSecret(carrier.getValue()));
    }
    try {
      run(statement.sql());
    } finally {
      for (String carrier : statement.carriers().keySet()) {
        variables.set(carrier, Value.NULL, false);
      }
    }
    if (statement.sql().regionMatches(true, 0, "CREATE", 0, "CREATE".length())) {
      // The statements on the new table can be planned only now.
      secrecy = secrecy.copy();
      secrecy.learn(runner, steps);
    }
  }

  public Result.Count write(Sql sql) throws SQLException {
    return (Result.Count) execute(sql, List.of(), false);
  }

  public Connection raw() {
    return runner.raw();
  }

  /** The rows that PL/SQL's open cursors have left. */
  public Map<Target.Local, Iterator<List<Value>>> cursors() {
    return frame.namedCursors;
  }

  /** Makes FOUND_ROWS() the number of a query's rows. */
  void countRows(Sql query) throws SQLException {
    long count = 0;
    try (Cursor rows = ((Result.Rows) execute(query, List.of(), false)).cursor()) {
      while (rows.next()) {
        count++;
      }
    }
    found(count);
  }

  private void found(long rows) {
    foundRows = rows;
    if (!isWithinStatement()) {
      runner.found(rows);
    }
  }

  void failed() {
    rowCount = -1;
  }

  public void counted(long rows) {
    rowCount = rows;
    if (isWithinStatement()) {
      runner.nesting().count(rows);
    } else {
      totalCount += rows;
    }
  }

  private void keep(Result result) throws SQLException {
    if (result instanceof Result.Rows rows) {
      Rows all = Rows.read(rows);
      if (isWithinStatement()) {
        throw resultInStatement("trigger or function");
      }
      found(all.values().size());
      results.add(all.asResult());
      rowCount = -1;
    } else {
      counted(((Result.Count) result).count());
    }
  }

  private Result execute(Sql sql, List<List<Target>> columns, boolean keepsDigits)
      throws SQLException {
    Set<String> secrets = sql.namesOf(this::isSecret);
    List<Integer> storedProtected =
        IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).stream().anyMatch(secrecy::flowsIntoProtectedColumn))
            .boxed()
            .toList();
    List<Object> key = List.of(secrets, storedProtected, keepsDigits);
    CompiledSql compiled = sql.compiled().get(key);
    if (compiled == null) {
      compiled = CompiledSql.of(runner, sql, secrets, storedProtected, keepsDigits);
      sql.compiled().put(key, compiled);
    }
    List<Value> values = new ArrayList<>();
    for (Map.Entry<String, Value> input : compiled.inputs().entrySet()) {
      Target.Local variable = sql.variables().get(input.getKey());
      Value other =
          switch (input.getKey()) {
            case Sql.ROW_COUNT -> Value.of(rowCount);
            case Sql.FOUND_ROWS -> Value.of(foundRows);
            default -> input.getValue();
          };
      values.add(variable != null ? get(variable) : asConstant(other));
    }
    if (transaction != null && compiled.asksForTransaction()) {
      transaction.commitIfAutomatic();
    } else if (transaction != null && !(sql.statement() instanceof Statement.Select)) {
      transaction.beforeWrite();
    }
    return compiled.statement().run(runner, values, control.readingAtOnce()).get(0);
  }
}
