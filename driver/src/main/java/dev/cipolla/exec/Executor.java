package dev.cipolla.exec;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.plan.Fetch;
import dev.cipolla.plan.Footprint;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.plan.Returning;
import dev.cipolla.plan.RowSource;
import dev.cipolla.plan.Write;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs plans. */
public final class Executor {
  private Executor() {}

  public static Result run(Plan plan, List<Value> values, Host host, Control control)
      throws SQLException {
    Nesting nesting = host.nesting();
    if (nesting.isActive() && nesting.holdsBack(new Bound(plan, values))) {
      return new Result.Count(((Write.Insert) plan.action()).rows().size(), List.of());
    }
    if (nesting.isActive() && plan.action() instanceof Write write) {
      return nesting.write(write, () -> withRoutines(plan, values, host, control));
    }
    return withRoutines(plan, values, host, control);
  }

  private static Result withRoutines(Plan plan, List<Value> values, Host host, Control control)
      throws SQLException {
    return plan.footprint().runsRoutines()
        ? host.nesting().run(plan.footprint(), () -> perform(plan, values, host, control))
        : perform(plan, values, host, control);
  }

  private static Result perform(Plan plan, List<Value> values, Host host, Control control)
      throws SQLException {
    Execution execution = new Execution(plan, values, host, control);
    execution.start();
    Returning returning = plan.returning();
    return returning == null
        ? perform(execution)
        : ReturnedRows.run(returning, execution, () -> perform(execution));
  }

  private static Result perform(Execution execution) throws SQLException {
    Control control = execution.control();
    Plan.Action action = execution.plan().action();
    if (action instanceof Write.Conflicting conflicting) {
      return ConflictInserter.run(conflicting, execution);
    } else if (action instanceof Plan.Select select) {
      Cursor rows = query(select, execution);
      if (control.readsAtOnce()) {
        rows = new Rows(Rows.drain(rows, select.columns().size(), new Holding(execution)));
      }
      return new Result.Rows(columns(select, execution), rows);
    } else if (action instanceof Write.Insert) {
      return Inserter.run(execution, List.of());
    } else if (action instanceof Write.Computed computed) {
      return compute(computed, execution);
    } else if (action instanceof Write.InsertByRow) {
      return RowInserter.run(execution, List.of());
    } else if (action instanceof Write.ChangeByRow change) {
      return RowChanger.run(change, execution);
    }
    Write.Direct direct = (Write.Direct) action;
    execution.deferWarnings();
    Command command = command(direct, execution);
    if (command == null) {
      execution.raiseDeferred(0);
      return compute(Objects.requireNonNull(direct.fallback()), execution);
    }
    Result.Count count = execution.write(command);
    execution.raiseDeferred(count.count());
    return count;
  }

  /**
   * The application's fetch size decides only where the server's rows are its own, or where it asks
   * for a stream. Otherwise the driver streams what it reads, and keeps the answer alone.
   */
  private static Cursor query(Plan.Select select, Execution execution) throws SQLException {
    RowSource source = select.rows();
    Control control = execution.control();
    if (select.locks() != null) {
      int width = select.columns().size();
      Cursor locked = LockingRead.open(source, select.locks(), width, execution);
      return execution
          .spool(
              new Slice(
                  locked, 0, control.maxRows() == 0 ? Long.MAX_VALUE : control.maxRows(), null),
              width)
          .open();
    }
    boolean rowForRow = Operators.isRowForRow(source);
    long serverRows = rowForRow ? control.maxRows() : 0;
    int streaming = execution.host().server().dialect().streamingFetchSize();
    boolean streams = streaming < 0 ? control.fetchSize() == streaming : control.fetchSize() > 0;
    // Stored functions must have run by the time that the statement returns.
    if (!execution.plan().footprint().callsFunctions()
        && (streams || (rowForRow && showsWhatItFetches(select) && !control.readsAtOnce()))) {
      return execution.open(
          source, new Reading(control.fetchSize(), serverRows, false, false), control.maxRows());
    }
    Reading reading = Reading.streamed(execution, source, serverRows);
    return Rounds.run(
            select.growthSlot(),
            execution,
            () ->
                execution.spool(
                    execution.open(source, reading, control.maxRows()), select.columns().size()))
        .open();
  }

  private static boolean showsWhatItFetches(Plan.Select select) {
    for (ResultColumn column : select.columns()) {
      if (column.secret() && column.origin() == null) {
        return false;
      }
    }
    return true;
  }

  /** Whether the server's own count of rows is the statement's, if it was sent as one. */
  public static boolean keepsRowCounts(Plan plan) {
    return !plan.footprint().runsRoutines()
        && (!(plan.action() instanceof Plan.Select select) || Operators.isRowForRow(select.rows()));
  }

  /** Reads a result's rows now, so that its errors come before the next statement runs. */
  public static Result settle(Result result, Limits limits, Control control) throws SQLException {
    return result instanceof Result.Rows rows
        ? new Result.Rows(
            rows.columns(), Spool.of(rows.cursor(), rows.columns().size(), limits, control).open())
        : result;
  }

  /** A plan with the values to run it for. */
  public record Bound(Plan plan, List<Value> values) {}

  /** Runs one INSERT for many sets of values, as if it had all their rows. */
  public static Result.Count insertAll(List<Bound> inserts, Host host, Control control)
      throws SQLException {
    List<Context.Loader<Execution>> executions = new ArrayList<>();
    for (Bound insert : inserts) {
      executions.add(
          () -> {
            Execution execution = new Execution(insert.plan(), insert.values(), host, control);
            execution.start();
            return execution;
          });
    }
    List<Context.Loader<Execution>> more = executions.subList(1, executions.size());
    Plan plan = inserts.get(0).plan();
    Context.Loader<Result.Count> all =
        () ->
            plan.action() instanceof Write.InsertByRow
                ? RowInserter.run(executions.get(0).load(), more)
                : Inserter.run(executions.get(0).load(), more);
    // Which functions the driver runs can depend on the types of the values.
    Footprint most =
        inserts.stream()
            .map(insert -> insert.plan().footprint())
            .max(Comparator.comparing(Footprint::routines))
            .orElseThrow();
    return most.runsRoutines() ? host.nesting().run(most, all) : all.load();
  }

  /** The plan as one command that can wait in a batch, or null if it has to be run by itself. */
  public static @Nullable Command batchable(
      Plan plan, List<Value> values, Host host, Control control) throws SQLException {
    if (plan.returning() != null
        || !plan.serverValues().isEmpty()
        || plan.footprint().runsRoutines()) {
      return null;
    }
    Execution execution = new Execution(plan, values, host, control);
    Command command = null;
    if (plan.action() instanceof Write.Insert insert
        && (!insert.generatesKeys() || host.server().dialect().queries().insertsSeveralRows())) {
      command = Inserter.single(execution);
    } else if (plan.action() instanceof Write.Direct direct) {
      command = command(direct, execution);
    }
    return command != null && host.server().fits(command.size()) ? command : null;
  }

  /** The statement by which a plan finds its rows on the server, for EXPLAIN. It is not run. */
  public static Command firstStatement(Plan plan, List<Value> values, Host host, Control control)
      throws SQLException {
    Execution execution = new Execution(plan, values, host, control);
    execution.start();
    Plan.Action action = plan.action();
    if (plan.footprint().callsFunctions()) {
      throw Errors.refusal(
          "EXPLAIN of a statement for which it runs a stored function", "Use 'cipolla explain'.");
    }
    Command command = action instanceof Write.Direct direct ? command(direct, execution) : null;
    if (command != null) {
      return command;
    }
    RowSource source;
    if (action instanceof Write.Insert insert) {
      Write.PerRowSql first = insert.rows().get(0);
      source = first.feed().source();
      if (source.fetch() == null) {

        return new Command(
            insert.head() + " VALUES (" + first.sql().text() + ")",
            Collections.nCopies(first.sql().bindings().size(), null),
            false);
      }
    } else if (action instanceof Plan.Select select) {
      source = select.rows();
    } else if (action instanceof Write.ChangeByRow change) {
      source = change.feed().source();
    } else if (action instanceof Write.InsertByRow insert) {
      source = insert.rows().get(0).feed().source();
    } else {
      Write.Computed computed =
          action instanceof Write.Direct direct ? direct.fallback() : (Write.Computed) action;
      source = Objects.requireNonNull(computed).feed().source();
    }
    Fetch fetch = source.fetch();
    if (fetch == null) {
      return new Command("SELECT 1", List.of(), false);
    }
    List<@Nullable Object> bound = execution.bind(fetch.sql());
    return new Command(fetch.sql().expand(bound), bound, false);
  }

  /** Null if a value is bad, which is an error only where a row would get it. */
  private static @Nullable Command command(Write.Direct direct, Execution execution)
      throws SQLException {
    Write.PerRowSql statement = direct.statement();
    if (!statement.feed().slots().isEmpty()) {
      try {
        Feeding.loadOne(statement.feed(), execution);
        Feeding.passes(statement.checks(), false, execution);
      } catch (SQLException bad) {
        if (direct.fallback() == null) {
          throw bad;
        }
        return null;
      }
    }
    return new Command(statement.sql().text(), execution.bind(statement.sql()), false);
  }

  private static Result compute(Write.Computed write, Execution execution) throws SQLException {
    return execution
        .host()
        .transactions()
        .atomicallyOnceBegun(
            () -> {
              execution.host().transactions().beginUnlessOpen();
              return new Changer(write, execution).run();
            });
  }

  private static List<ResultColumn> columns(Plan.Select select, Execution execution) {
    if (select.untyped().isEmpty()) {
      return select.columns();
    }
    List<ResultColumn> columns = new ArrayList<>(select.columns());
    select
        .untyped()
        .forEach(
            (index, position) -> {
              ResultColumn column = columns.get(index);
              columns.set(
                  index,
                  new ResultColumn(
                      column.label(),
                      execution.operators().learnedType(position),
                      column.nullable(),
                      column.origin(),
                      column.secret()));
            });
    return columns;
  }
}
