package dev.cipolla.engine;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Log;
import dev.cipolla.sql.Masking;
import dev.cipolla.sql.Shape;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;

/**
 * Counts the statements of all connections by shape, and logs those that an operator should know
 * of. It never holds a value: shapes are masked, and no error's message has one. Any thread may use
 * it.
 */
public final class Statistics implements StatementsMXBean {
  private static final String NAME = "dev.cipolla:type=Statements";
  private static final int MAX_SHAPES = 2000;
  private static final int MAX_LENGTH = 2000;

  /** A statement is wasteful if it fetches this many rows, and this many times what it returns. */
  private static final long MANY_ROWS = 1000;

  private static final long WASTE = 100;
  private static final Pattern POWER_OF_TEN = Pattern.compile("10*");
  private static final Map<String, Tally> TALLIES = new ConcurrentHashMap<>();
  private static final AtomicBoolean SCHEDULED = new AtomicBoolean();
  private static volatile boolean registered;

  private Statistics() {}

  /** The running totals of one shape. */
  static final class Tally {
    private final String statement;
    private final LongAdder executions = new LongAdder();
    private final LongAdder fetched = new LongAdder();
    private final LongAdder returned = new LongAdder();
    private final LongAdder serverNanos = new LongAdder();
    private final LongAdder driverNanos = new LongAdder();
    private final AtomicLong refusals = new AtomicLong();
    private final AtomicLong wasteful = new AtomicLong();

    private Tally(String statement) {
      this.statement = statement;
    }

    void ran(int times, long nanos, long onServer) {
      executions.add(times);
      serverNanos.add(onServer);
      driverNanos.add(nanos - onServer);
    }

    void moved(long rowsFetched, long rowsReturned) {
      fetched.add(rowsFetched);
      returned.add(rowsReturned);
      if (rowsFetched >= MANY_ROWS && rowsFetched > WASTE * rowsReturned) {
        log(
            wasteful,
            "Fetched " + rowsFetched + " rows for " + rowsReturned + ". See 'cipolla explain'.");
      }
    }

    void failed(SQLException error) {
      if (Errors.REFUSED.equals(error.getSQLState())) {
        log(refusals, String.valueOf(error.getMessage()));
      }
    }

    /** Logs the first time, the tenth, the hundredth and so on. */
    private void log(AtomicLong count, String what) {
      long times = count.incrementAndGet();
      if (POWER_OF_TEN.matcher(Long.toString(times)).matches()) {
        Log.warn(what + (times > 1 ? " (" + times + " times)" : "") + " Statement: " + statement);
      }
    }

    private Counts counts() {
      return new Counts(
          statement,
          executions.sum(),
          fetched.sum(),
          returned.sum(),
          serverNanos.sum() / 1000,
          driverNanos.sum() / 1000,
          refusals.get());
    }

    private void reset() {
      Stream.of(executions, fetched, returned, serverNanos, driverNanos).forEach(LongAdder::reset);
      refusals.set(0);
      wasteful.set(0);
    }
  }

  static Tally of(Shape shape) {
    String masked = Masking.withoutValues(shape);
    return named(masked.length() > MAX_LENGTH ? masked.substring(0, MAX_LENGTH) + "..." : masked);
  }

  static Tally named(String statement) {
    boolean isFull = TALLIES.size() >= MAX_SHAPES && !TALLIES.containsKey(statement);
    return TALLIES.computeIfAbsent(isFull ? "(others)" : statement, Tally::new);
  }

  /** In text that cannot be read, a stray quote may have left a value outside its string. */
  static void notPrepared(SQLException error) {
    named("(not prepared)").failed(error);
  }

  /**
   * Registers the bean once. If JMX is not running yet, its slow start is left until after the
   * first statements.
   */
  public static void publish() {
    if (registered) {
      return;
    }
    if (!MBeanServerFactory.findMBeanServer(null).isEmpty()) {
      register();
    } else if (!SCHEDULED.getAndSet(true)) {
      Thread thread = new Thread(Statistics::registerLater, "cipolla-jmx");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private static void registerLater() {
    LockSupport.parkNanos(Duration.ofSeconds(2).toNanos());
    register();
  }

  private static synchronized void register() {
    if (registered) {
      return;
    }
    try {
      MBeanServer server = ManagementFactory.getPlatformMBeanServer();
      // Each application in a container may have a copy of the driver.
      String copy =
          server.isRegistered(new ObjectName(NAME))
              ? ",copy=" + System.identityHashCode(Statistics.class)
              : "";
      server.registerMBean(new Statistics(), new ObjectName(NAME + copy));
    } catch (JMException | SecurityException e) {
      Log.warn("The statement counts are not available through JMX: " + e);
    }
    registered = true;
  }

  @Override
  public List<Counts> getStatements() {
    return TALLIES.values().stream()
        .map(Tally::counts)
        .filter(counts -> counts.executions() + counts.refusals() > 0)
        .sorted(Comparator.comparingLong(Counts::rowsFetched).reversed())
        .toList();
  }

  @Override
  public long getRefusals() {
    return TALLIES.values().stream().mapToLong(tally -> tally.refusals.get()).sum();
  }

  @Override
  public void reset() {
    TALLIES.values().forEach(Tally::reset);
  }
}
