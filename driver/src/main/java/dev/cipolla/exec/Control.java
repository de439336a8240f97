package dev.cipolla.exec;

import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import java.math.BigInteger;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC statement's settings for one execution, and its way to cancel it and read its warnings.
 */
public final class Control {
  /** MySQL's default for max_error_count. */
  private static final int KEPT_WARNINGS = 1024;

  private final Shared shared;
  private final int fetchSize;
  private final long maxRows;
  private final boolean readsAtOnce;

  /** It becomes an exception only when it is read, since a write can round in every row. */
  record Warning(String level, @Nullable String state, int code, @Nullable String message) {
    static Warning of(String level, SQLException condition) {
      return new Warning(
          level, condition.getSQLState(), condition.getErrorCode(), condition.getMessage());
    }
  }

  /** What the statements inside one execution have in common. */
  private static final class Shared {
    private final int timeoutSeconds;
    private final long started;
    private volatile boolean cancelled;
    private volatile java.sql.@Nullable Statement running;
    private boolean returned;
    private final List<Warning> warnings = new ArrayList<>(0);
    private long warningCount;
    private long timesAsked;
    private @Nullable List<BigInteger> generatedKeys;
    private long timeLimitMillis;
    private long timeLimitStart;
    private long rowsFetched;
    private long serverNanos;

    Shared(int timeoutSeconds) {
      this.timeoutSeconds = timeoutSeconds;
      this.started = timeoutSeconds == 0 ? 0 : System.nanoTime();
    }
  }

  /** Zero means no timeout, the default fetch size and all rows. */
  public Control(int timeoutSeconds, int fetchSize, long maxRows) {
    this(new Shared(timeoutSeconds), fetchSize, maxRows, false);
  }

  private Control(Shared shared, int fetchSize, long maxRows, boolean readsAtOnce) {
    this.shared = shared;
    this.readsAtOnce = readsAtOnce;
    this.fetchSize = fetchSize;
    this.maxRows = maxRows;
  }

  public static Control defaults() {
    return new Control(0, 0, 0);
  }

  /** For statements that are run on the way, whose results are neither streamed nor cut short. */
  public Control nested() {
    return new Control(shared, 0, 0, false);
  }

  /**
   * As {@link #nested}, for a query whose rows the driver itself takes, and must keep within its
   * limits.
   */
  public Control readingAtOnce() {
    return new Control(shared, 0, 0, true);
  }

  boolean readsAtOnce() {
    return readsAtOnce;
  }

  /** May be called from any thread. */
  public void cancel() throws SQLException {
    shared.cancelled = true;
    java.sql.Statement statement = shared.running;
    if (statement != null) {
      statement.cancel();
    }
  }

  /** Ends the timeout: the application has its result, and may take its time to read it. */
  public void returned() {
    shared.returned = true;
  }

  public @Nullable SQLWarning warnings() {
    SQLWarning chain = null;
    for (int i = shared.warnings.size() - 1; i >= 0; i--) {
      Warning kept = shared.warnings.get(i);
      SQLWarning first = new SQLWarning(kept.message(), kept.state(), kept.code());
      first.setNextWarning(chain);
      chain = first;
    }
    return chain;
  }

  /** A warning without an error code is Cipolla's own, and is shown through JDBC alone. */
  public void warn(SQLWarning warning) {
    warn(Warning.of("Warning", warning));
  }

  void warn(Warning warning) {
    shared.warningCount += warning.code() == 0 ? 0 : 1;
    if (shared.warnings.size() < KEPT_WARNINGS) {
      shared.warnings.add(warning);
    }
  }

  boolean keepsMoreWarnings() {
    return shared.warnings.size() < KEPT_WARNINGS;
  }

  /** Counts a warning for which there is no room. */
  void countWarning() {
    shared.warningCount++;
  }

  /** How far the warnings have come. */
  public record Mark(int kept, long count, long timesAsked) {}

  public Mark mark() {
    return new Mark(shared.warnings.size(), shared.warningCount, shared.timesAsked);
  }

  /** Forgets the warnings of work that is going to be done again. */
  public void rewind(Mark mark) {
    shared.warnings.subList(mark.kept(), shared.warnings.size()).clear();
    shared.warningCount = mark.count();
  }

  /** The warnings since the mark that the plain database would have too. */
  public List<SessionDialect.Condition> conditionsSince(Mark mark) {
    return shared.warnings.stream()
        .skip(mark.kept())
        .filter(kept -> kept.code() != 0)
        .map(
            kept ->
                new SessionDialect.Condition(
                    kept.level(), kept.code(), String.valueOf(kept.message())))
        .toList();
  }

  /** Notes that the server was asked for its warnings, which resets its ROW_COUNT(). */
  void askedForWarnings() {
    shared.timesAsked++;
  }

  /** Has each insert add its keys to the list, where they outlast a batch's failure. */
  public void collectKeys(List<BigInteger> keys) {
    shared.generatedKeys = keys;
  }

  void generated(List<BigInteger> keys) {
    if (shared.generatedKeys != null) {
      shared.generatedKeys.addAll(keys);
    }
  }

  /** Does the work of a trigger or function, whose warnings and keys are not the statement's. */
  void aside(Work work) throws SQLException {
    Mark start = mark();
    List<BigInteger> keys = shared.generatedKeys;
    shared.generatedKeys = null;
    try {
      work.run();
    } finally {
      shared.generatedKeys = keys;
      rewind(start);
    }
  }

  /** Follows the hint MAX_EXECUTION_TIME from now on. Zero ends that. */
  public void limitTime(long millis) {
    shared.timeLimitMillis = millis;
    shared.timeLimitStart = System.nanoTime();
  }

  /** A query for the server, with the hint that {@link #limitTime} stands for. */
  String withTimeLimit(String query) {
    return shared.timeLimitMillis == 0
        ? query
        : query.replaceFirst(
            "SELECT", "SELECT /*+ MAX_EXECUTION_TIME(" + shared.timeLimitMillis + ") */");
  }

  int timeoutSeconds() {
    return shared.timeoutSeconds;
  }

  int fetchSize() {
    return fetchSize;
  }

  public long maxRows() {
    return maxRows;
  }

  /** The rows that the server has sent for this execution so far. */
  public long rowsFetched() {
    return shared.rowsFetched;
  }

  void fetchedRow() {
    shared.rowsFetched++;
  }

  /** How long this execution has waited for the server to answer its rewritten statements. */
  public long serverNanos() {
    return shared.serverNanos;
  }

  <T> T waitFor(Context.Loader<T> answer) throws SQLException {
    long start = System.nanoTime();
    try {
      return answer.load();
    } finally {
      shared.serverNanos += System.nanoTime() - start;
    }
  }

  /** Names the server statement that a cancellation must reach. */
  public void running(java.sql.@Nullable Statement statement) {
    shared.running = statement;
  }

  /** Lets long work in the driver end as work on the server would. */
  public void check() throws SQLException {
    if (shared.cancelled) {
      throw Fault.INTERRUPTED.error("Statement cancelled due to client request");
    }
    if (shared.timeLimitMillis != 0
        && (System.nanoTime() - shared.timeLimitStart) / 1_000_000 > shared.timeLimitMillis) {
      throw Fault.TIME_LIMIT.error(
          "Query execution was interrupted, maximum statement execution time exceeded");
    }
    if (shared.timeoutSeconds != 0
        && !shared.returned
        && System.nanoTime() - shared.started > shared.timeoutSeconds * 1_000_000_000L) {
      throw new SQLTimeoutException("Statement cancelled due to timeout or client request");
    }
  }
}
