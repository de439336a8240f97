package dev.cipolla.exec;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Conversion;
import dev.cipolla.plan.Fetch;
import dev.cipolla.plan.Fetched;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.plan.Returning;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Collects what the statements of one write return, and makes its result of that. */
final class ReturnedRows {
  private final Returning returning;
  private final Execution execution;
  private final Fetch fetch;
  private final Holding held;
  private final List<@Nullable Object[]> rows = new ArrayList<>();
  private final Map<Integer, SqlType> learnedTypes = new HashMap<>();

  private ReturnedRows(Returning returning, Execution execution) {
    this.returning = returning;
    this.execution = execution;
    this.fetch = Objects.requireNonNull(returning.rows().rows().fetch());
    this.held = new Holding(execution);
  }

  /** An error in computing the result must undo the write. */
  static Result run(Returning returning, Execution execution, Context.Loader<Result> write)
      throws SQLException {
    ReturnedRows returned = new ReturnedRows(returning, execution);
    execution.returnInto(returned);
    Context.Loader<Result> all =
        () -> {
          write.load();
          return returned.result();
        };
    boolean computes =
        returning.rows().columns().stream().anyMatch(column -> column.origin() == null);
    return computes ? execution.host().transactions().atomically(all) : all.load();
  }

  Result.Count collect(Command command) throws SQLException {
    Server server = execution.host().server();
    List<@Nullable Object> values = execution.bind(returning.clause());
    String sql = command.sql() + returning.clause().expand(values);
    values.addAll(0, command.values());
    int before = rows.size();
    try (Server.Lease lease = server.lease(sql, values, false, execution.control());
        ResultSet results = execution.control().waitFor(lease.bind(values)::executeQuery)) {
      List<Fetched> columns = fetch.reads().get(0);
      for (Fetched column : columns) {
        if (column.type().kind() == Kind.OPAQUE) {
          learnedTypes.put(
              column.position(), server.dialect().typeOf(results.getMetaData(), column.position()));
        }
      }
      while (results.next()) {
        @Nullable Object[] row =
            Rows.copy(index -> read(results, columns.get(index)), columns.size());
        held.add(row);
        rows.add(row);
      }
    }
    return new Result.Count(rows.size() - before, List.of());
  }

  private @Nullable Object read(ResultSet results, Fetched column) throws SQLException {
    Conversion decoder = column.decoder();
    return decoder != null
        ? decoder.apply(results.getBytes(column.position()), execution)
        : execution
            .host()
            .server()
            .dialect()
            .read(
                results,
                column.position(),
                column.type().kind() == Kind.OPAQUE
                    ? learnedTypes.getOrDefault(column.position(), column.type())
                    : column.type());
  }

  private Result result() throws SQLException {
    Plan.Select select = returning.rows();
    execution.readAhead(Map.of(fetch, rows));
    List<ResultColumn> columns = new ArrayList<>(select.columns());
    select
        .untyped()
        .forEach(
            (index, position) ->
                columns.set(
                    index,
                    columns
                        .get(index)
                        .typed(learnedTypes.getOrDefault(position, columns.get(index).type()))));
    return new Result.Rows(columns, new Rows(execution.readAll(select.rows(), columns.size())));
  }
}
