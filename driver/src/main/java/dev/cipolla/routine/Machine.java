package dev.cipolla.routine;

import dev.cipolla.error.Errors;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Statement;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.Connection;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The variables and results of one CALL, and the way to run a statement with them. */
public final class Machine {
  private final Runner runner;
  private final Secrecy secrecy;
  private final Control control;

  private final @Nullable CallTransaction transaction;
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
    all.add(new Result.Count(summed ? totalCount : Math.max(rowCount, 0), List.of()));
    return all;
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
          local, type == null ? asConstant(value) : convert(value, type, local.name()));
    } else {
      runner.run("SET " + ((Target.OnServer) target).text() + " = ?", List.of(value), control);
    }
  }

  private Value convert(Value given, SqlType type, String name) throws SQLException {
    Value value = given.type().kind() == Kind.OPAQUE ? typed(given.content()) : given;
    if (value.content() == null) {
      return new Value(type, null);
    }
    SqlType from = value.type().collation() == null ? asConstant(value).type() : value.type();
    return new Value(
        type, runner.semantics().assign(from, type, name).apply(value.content(), runner.context()));
  }

  /** What the server computed, such as a user variable, has no type until it is seen. */
  private static Value typed(@Nullable Object content) {
    if (content instanceof Timestamp moment) {
      return Value.of(moment.toLocalDateTime());
    } else if (content instanceof Date date) {
      return Value.of(date.toLocalDate());
    }
    return Value.of(content instanceof Time time ? time.toLocalTime() : content);
  }

  private Value asConstant(Value value) throws SQLException {
    return new Value(runner.semantics().constantType(value.type()), value.content());
  }

  /** Computes an expression whose value goes to these targets. */
  public Value evaluate(Sql sql, List<Target> targets) throws SQLException {
    Target.Local variable = sql.variable(sql.expression());
    if (variable != null) {
      return get(variable);
    } else if (sql.expression() instanceof Expr.Literal literal) {
      return literal.value();
    }
    return read(sql, List.of(targets)).values().get(0).get(0);
  }

  boolean holds(Sql condition) throws SQLException {
    return Long.valueOf(1).equals(evaluate(condition, List.of()).content());
  }

  /** Runs a query, whose columns go to these targets. */
  public Rows query(Sql sql, List<List<Target>> columns) throws SQLException {
    Rows rows = read(sql, columns);
    foundRows = rows.values().size();
    return rows;
  }

  private Rows read(Sql sql, List<List<Target>> columns) throws SQLException {
    Rows rows = Rows.read((Result.Rows) execute(sql, columns));
    for (int i = 0; i < Math.min(columns.size(), rows.columns().size()); i++) {
      for (Target target : columns.get(i)) {
        if (rows.columns().get(i).secret() && !secrecy.isSecret(target)) {
          throw Errors.refusal(
              "to put protected data into a variable that may reach the server",
              "Read it into a declared variable with SELECT ... INTO.");
        }
      }
    }
    return rows;
  }

  /** Runs a write, or a query for the caller. */
  void run(Sql sql) throws SQLException {
    keep(execute(sql, List.of()));
  }

  /** Runs SQL as the application would. */
  void run(String sql) throws SQLException {
    for (Result result : runner.run(sql, List.of(), control)) {
      keep(result);
    }
  }

  public Result.Count write(Sql sql) throws SQLException {
    return (Result.Count) execute(sql, List.of());
  }

  public Connection raw() {
    return runner.raw();
  }

  /** The rows that PL/SQL's open cursors have left. */
  public Map<Target.Local, Iterator<List<Value>>> cursors() {
    return frame.namedCursors;
  }

  void failed() {
    rowCount = -1;
  }

  public void counted(long rows) {
    rowCount = rows;
    totalCount += rows;
  }

  private void keep(Result result) throws SQLException {
    if (result instanceof Result.Rows rows) {
      Rows all = Rows.read(rows);
      foundRows = all.values().size();
      results.add(all.asResult());
      rowCount = -1;
    } else {
      counted(((Result.Count) result).count());
    }
  }

  private Result execute(Sql sql, List<List<Target>> columns) throws SQLException {
    Set<String> secrets = secrecy.secretsOf(sql);
    List<Integer> storedProtected =
        IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).stream().anyMatch(secrecy::flowsIntoProtectedColumn))
            .boxed()
            .toList();
    List<Object> key = List.of(secrets, storedProtected);
    CompiledSql compiled = sql.compiled().get(key);
    if (compiled == null) {
      compiled = CompiledSql.of(runner, sql, secrets, storedProtected);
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
