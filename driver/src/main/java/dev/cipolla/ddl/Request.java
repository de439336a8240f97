package dev.cipolla.ddl;

import dev.cipolla.change.Repair;
import dev.cipolla.change.Workbench;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.routine.ServerProcedures;
import dev.cipolla.schema.Job;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement of the application's, and the ways to carry it out. */
public final class Request {
  private static final int LONGEST_CATALOG_WAIT_SECONDS = 60;

  public interface Change {
    Result run(Workbench bench) throws SQLException;
  }

  final Runner runner;
  final Shape shape;
  public final Tokens tokens;
  final List<Value> parameters;
  final Control control;
  public final DdlContext ddl;
  private @Nullable Workbench bench;

  public Request(Runner runner, Shape shape, List<Value> parameters, Control control) {
    this.parameters = parameters;
    this.runner = runner;
    this.shape = shape;
    this.tokens = shape.tokens();
    this.control = control;
    this.ddl =
        new DdlContext(
            runner,
            () -> bench != null ? bench.schema() : runner.store().current().schema(),
            false);
  }

  /** Runs a change under the catalog's lock, where the context shows the newest schema. */
  public Result change(Change change) throws SQLException {
    Duration patience = ddl.schemas.changes().patience(ddl.raw);
    int wait =
        patience.isZero()
            ? LONGEST_CATALOG_WAIT_SECONDS
            : (int) Math.min(patience.toSeconds(), LONGEST_CATALOG_WAIT_SECONDS);
    try (Workbench opened =
        new Workbench(
            ddl.raw,
            ddl.dialect,
            runner.store().requireEditor(ddl.raw, wait),
            control::check,
            patience)) {
      bench = opened;
      Repair.run(opened);
      return change.run(opened);
    } finally {
      bench = null;
    }
  }

  /** Refuses to change a table that an interrupted command has left half done. */
  public void requireIdle(String table) throws SQLException {
    Job job = ddl.schema().job();
    if (job != null && job.tables().contains(table)) {
      throw unfinished(job);
    }
  }

  static SQLException unfinished(Job job) {
    return Errors.refusal(
        "this change while 'cipolla " + job.command() + "' is unfinished",
        "Run that command again first.");
  }

  /** Sends the statement to the server as it is. */
  public Result forward() throws SQLException {
    new ServerProcedures().check(runner, shape);
    return parameters.isEmpty()
        ? send(shape.text())
        : runner.send(shape.text(), parameters, control).get(0);
  }

  /** Sends SQL in the statement's place. It must hold nothing protected. */
  Result send(String sql) throws SQLException {
    try (Statement statement = Sql.open(ddl.raw)) {
      if (statement.execute(sql)) {
        return Results.copy(statement.getResultSet(), ddl.dialect);
      }
      Result count = new Result.Count(Math.max(0, statement.getUpdateCount()), List.of());
      SQLWarning warnings = statement.getWarnings();
      if (warnings != null) {
        control.warn(warnings);
      }
      return count;
    }
  }

  /** What IF EXISTS and IF NOT EXISTS make of an error. */
  Result note(SQLException error) {
    control.warn(new SQLWarning(error.getMessage(), error.getSQLState(), error.getErrorCode()));
    return Result.Count.NONE;
  }
}
