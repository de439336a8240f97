package dev.cipolla.exec;

import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Row;
import dev.cipolla.plan.Fetch;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.RowSource;
import dev.cipolla.plan.Run;
import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.Step;
import dev.cipolla.plan.StoredLogic;
import dev.cipolla.plan.UserVariables;
import dev.cipolla.plan.Write;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The state of one run of a plan. */
final class Execution implements Run {
  static final Row NO_ROW =
      index -> {
        throw new IllegalStateException("A value was read where there is no row");
      };

  private static final Pattern ABOUT_A_VALUE = Pattern.compile(" for column '[^']*'$");

  private static final int MAX_STATEMENT_BYTES = 8 << 20;

  private final Plan plan;
  private final Host host;
  private final Control control;
  private final boolean strict;
  private final @Nullable Object[] parameters;
  private final @Nullable Object[] serverValues;
  private @Nullable Map<Object, Object> memo;
  private @Nullable Operators operators;
  private Map<Fetch, List<@Nullable Object[]>> readAhead = Map.of();
  private @Nullable ReturnedRows returned;
  private int ticks;
  private @Nullable Map<Object, Holding> holdings;
  private long heldBytes;
  private long rowNumber;
  private @Nullable List<Control.Warning> deferred;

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
      Fetch fetch = plan.serverValues().get(i);
      serverValues[i] =
          host.nesting()
              .serverValue(
                  fetch.sql().text(),
                  () -> {
                    try (Cursor value =
                        open(new RowSource(fetch, new Step.Read(0), 0), Reading.whole(0), 0)) {
                      return Optional.ofNullable(value.next() ? value.get(0) : null);
                    }
                  });
    }
  }

  /** Another run of the plan with the same values, whose cursors this one's do not disturb. */
  Execution fork() throws SQLException {
    Execution other = new Execution(plan, List.of(), host, control);
    System.arraycopy(parameters, 0, other.parameters, 0, parameters.length);
    System.arraycopy(serverValues, 0, other.serverValues, 0, serverValues.length);
    return other;
  }

  @Override
  public void call(StoredLogic.Callee function, List<Value> values) throws SQLException {
    host.nesting().call(function, values, control);
  }

  Plan plan() {
    return plan;
  }

  Host host() {
    return host;
  }

  Control control() {
    return control;
  }

  /** Streams the source's rows. Nothing else may be sent until the cursor is closed. */
  Cursor stream(RowSource source) throws SQLException {
    return open(source, Reading.streamed(this, source, 0), 0);
  }

  /** Runs the source's server statement. {@code maxRows} is as in JDBC. */
  Cursor open(RowSource source, Reading reading, long maxRows) throws SQLException {
    holdings = null;
    heldBytes = 0;
    Operators opened = new Operators(this, source, reading, maxRows);
    operators = opened;
    return opened.openRoot();
  }

  /** The rows of a source that gives only a few. */
  List<@Nullable Object[]> readAll(RowSource source, int width) throws SQLException {
    return Rows.drain(stream(source), width, new Holding(this));
  }

  /** Reads and closes a cursor. */
  Spool spool(Cursor rows, int width) throws SQLException {
    return Spool.of(rows, width, host.limits(), control);
  }

  /** Sets the rows that stand for these server statements, for the row that is in the slots. */
  void readAhead(Map<Fetch, List<@Nullable Object[]>> rows) {
    readAhead = rows;
  }

  @Nullable List<@Nullable Object[]> readAhead(Fetch fetch) {
    return readAhead.isEmpty() ? null : readAhead.get(fetch);
  }

  /**
   * Runs one of the statements that write the plan's own table, and keeps the rows that it returns.
   */
  Result.Count write(Command command) throws SQLException {
    return returned == null ? command.run(host.server(), control) : returned.collect(command);
  }

  void returnInto(ReturnedRows rows) {
    returned = rows;
  }

  boolean returnsRows() {
    return returned != null;
  }

  Operators operators() {
    return Objects.requireNonNull(operators);
  }

  List<@Nullable Object> bind(ServerSql sql) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>(sql.bindings().size());
    for (Evaluator binding : sql.bindings()) {
      values.add(binding.evaluate(NO_ROW, this));
    }
    host.nesting().beforeSending(sql.text());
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

  /** The account of a step's memory. A step that is run again gives up what it held before. */
  Holding holding(Object step) {
    if (holdings == null) {
      holdings = new IdentityHashMap<>();
    }
    Holding holding = holdings.computeIfAbsent(step, unused -> new Holding(this));
    holding.release();
    return holding;
  }

  /** Gives the new total. */
  long addHeldBytes(long bytes) {
    heldBytes += bytes;
    return heldBytes;
  }

  /** Tells which of a write's rows is being computed, from 1. */
  void atRow(long number) {
    rowNumber = number;
  }

  /** A complaint about a column's value names the row, as the server's does. */
  SQLException withRow(SQLException error) {
    String message = String.valueOf(error.getMessage());
    return lacksRow(message)
        ? Fault.error(error.getSQLState(), error.getErrorCode(), withRow(message))
        : error;
  }

  private String withRow(String message) {
    return lacksRow(message) ? message + " at row " + rowNumber : message;
  }

  private boolean lacksRow(String message) {
    return rowNumber > 0
        && host.server().dialect().sessions().hasDiagnostics()
        && ABOUT_A_VALUE.matcher(message).find();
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
    raise(Control.Warning.of("Warning", warning));
  }

  @Override
  public void note(Fault kind, String message) {
    raise(new Control.Warning("Note", kind.state(), kind.code(), message));
  }

  private void raise(Control.Warning raised) {
    if (deferred != null) {
      deferred.add(raised);
    } else if (control.keepsMoreWarnings()) {
      control.warn(
          new Control.Warning(
              raised.level(),
              raised.state(),
              raised.code(),
              withRow(String.valueOf(raised.message()))));
    } else {
      control.countWarning();
    }
  }

  /** Holds back the warnings about values that many rows get, until {@link #raiseDeferred}. */
  void deferWarnings() {
    deferred = new ArrayList<>(0);
  }

  /** Raises them once for each of so many rows. */
  void raiseDeferred(long rows) {
    List<Control.Warning> each = Objects.requireNonNull(deferred);
    deferred = null;
    for (rowNumber = 1; !each.isEmpty() && rowNumber <= rows; rowNumber++) {
      each.forEach(this::raise);
    }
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
                "SELECT " + expression + server.dialect().queries().fromNothing(),
                List.of(),
                false,
                control);
        ResultSet row = lease.bind(List.of()).executeQuery()) {
      row.next();
      return row.getString(1);
    }
  }

  @Override
  public List<byte[]> cells(String query, boolean keepsSnapshot) throws SQLException {
    List<byte[]> cells = new ArrayList<>();
    Server server = host.server();
    if (!host.readsTablesTwice()
        || (keepsSnapshot
            && server.client().mayBeInTransaction()
            && !host.transactions().isOwn())) {
      return cells;
    }
    try (Server.Lease lease = server.lease(query, List.of(), false, control);
        ResultSet rows = control.waitFor(lease.bind(List.of())::executeQuery)) {
      while (rows.next()) {
        cells.add(rows.getBytes(1));
      }
    }
    return cells;
  }

  /** A number of rows, as in LIMIT. */
  long count(@Nullable Evaluator count, long absent) throws SQLException {
    if (count == null) {
      return absent;
    }
    Object value = count.evaluate(NO_ROW, this);
    if (value == null && host.server().dialect().queries().has(QueryTrait.NULL_COUNT_IS_NO_LIMIT)) {
      return absent;
    }
    BigDecimal number = value == null ? BigDecimal.ONE.negate() : new BigDecimal(value.toString());
    if (number.signum() < 0) {
      throw Fault.SYNTAX.error("A count of rows must not be negative or NULL");
    }
    return number.min(BigDecimal.valueOf(Long.MAX_VALUE / 4)).longValue();
  }

  /** Whether so many bytes are few enough to be sent as one statement. */
  boolean fitsOneStatement(long bytes) throws SQLException {
    return bytes < Math.min(MAX_STATEMENT_BYTES, host.limits().bytes() / 4)
        && host.server().fits(bytes);
  }

  /** Whether an error that IGNORE covers is only a warning. */
  boolean ignoresErrors() {
    return plan.action() instanceof Write write && write.ignoresErrors();
  }

  @Override
  public UserVariables variables() {
    return host.variables();
  }
}
