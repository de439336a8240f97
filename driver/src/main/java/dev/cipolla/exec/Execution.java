package dev.cipolla.exec;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Row;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.RowSource;
import dev.cipolla.plan.Run;
import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.Write;
import dev.cipolla.value.Value;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The state of one run of a plan. */
final class Execution implements Run {
  static final Row NO_ROW =
      index -> {
        throw new IllegalStateException("A value was read where there is no row");
      };

  private final Plan plan;
  private final Host host;
  private final Control control;
  private final boolean strict;
  private final @Nullable Object[] parameters;
  private final @Nullable Object[] serverValues;
  private @Nullable Map<Object, Object> memo;
  private @Nullable Operators operators;
  private int ticks;

  Execution(Plan plan, List<Value> values, Host host, Control control) throws SQLException {
    this.plan = plan;
    this.host = host;
    this.control = control;
    this.strict = plan.action() instanceof Write write && !write.ignoresErrors() && host.isStrict();
    this.parameters = new Object[plan.parameters()];
    for (int i = 0; i < values.size(); i++) {
      parameters[i] = values.get(i).content();
    }
    this.serverValues = new Object[plan.serverValues().size()];
  }

  /** Asks for the values that only the server knows, while no result holds the connection. */
  void start() throws SQLException {
    for (String table : plan.explanation().wholeTables()) {
      control.warn(
          new SQLWarning(
              "Cipolla fetches all of the table "
                  + table
                  + " to finish this statement. See 'cipolla explain'.",
              "01000"));
    }
    for (int i = 0; i < serverValues.length; i++) {
      try (Cursor value =
          open(new RowSource(plan.serverValues().get(i), new Step.Read(0), 0), false)) {
        serverValues[i] = value.next() ? value.get(0) : null;
      }
    }
  }

  Host host() {
    return host;
  }

  Control control() {
    return control;
  }

  /**
   * Runs the source's server statement. {@code forCaller} if the application reads the rows, with
   * its fetch size.
   */
  Cursor open(RowSource source, boolean forCaller) throws SQLException {
    Operators opened =
        new Operators(this, source, forCaller, !plan.explanation().wholeTables().isEmpty());
    operators = opened;
    return opened.openRoot();
  }

  Operators operators() {
    return Objects.requireNonNull(operators);
  }

  List<@Nullable Object> bind(ServerSql sql) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>(sql.bindings().size());
    for (Evaluator binding : sql.bindings()) {
      values.add(binding.evaluate(NO_ROW, this));
    }
    return values;
  }

  void set(int slot, @Nullable Object value) {
    parameters[slot] = value;
  }

  /** Called for each row of local work, so that it can be cancelled. */
  void tick() throws SQLException {
    if ((++ticks & 1023) == 0) {
      control.check();
    }
  }

  /** Refuses to go on if a step holds too many rows. */
  void hold(long rows) throws SQLException {
    tick();
    if (rows > host.maxLocalRows()) {
      throw Errors.limit(
          "to hold this many rows in memory",
          host.maxLocalRows(),
          "Narrow the statement, let the policy reveal more (see 'cipolla explain'), or raise cipolla.maxLocalRows.");
    }
  }

  @Override
  public @Nullable Object parameter(int index) {
    return parameters[index];
  }

  @Override
  public @Nullable Object outer(int slot) {
    return operators().outer(slot);
  }

  @Override
  public @Nullable Object serverValue(int index) {
    return serverValues[index];
  }

  @Override
  public @Nullable Object subquery(Step.Subquery subquery, Row row) throws SQLException {
    return operators().once(subquery, () -> new SubqueryRun(subquery, this)).evaluate(row);
  }

  @Override
  public ZoneId zone() throws SQLException {
    return host.zone();
  }

  @Override
  public boolean strict() {
    return strict;
  }

  @Override
  public Context storing() throws SQLException {
    return new StandaloneContext(host, control);
  }

  @Override
  public void warn(SQLException warning) {
    control.warn(StandaloneContext.asWarning(warning));
  }

  @Override
  public <T> T memo(Object key, Loader<T> loader) throws SQLException {
    if (memo == null) {
      memo = new IdentityHashMap<>();
    }
    return StandaloneContext.remember(memo, key, loader);
  }

  @Override
  public String ask(String expression) throws SQLException {
    Server server = host.server();
    try (Server.Lease lease =
            server.lease(
                "SELECT " + expression + server.dialect().queries().fromNothing(), false, control);
        ResultSet row = lease.bind(List.of()).executeQuery()) {
      row.next();
      return row.getString(1);
    }
  }
}
