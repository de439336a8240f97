package dev.cipolla.jmeter.method;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;

/**
 * A server in virtual time: a number of identical units behind one queue, with a start-up
 * transient, stalls and failures as a test asks. It uses the real schedule and the real slices.
 */
public final class SimulatedServer implements LoadGenerator {
  private final int units;
  private final SplittableRandom random;
  private final Map<Subject, Long> positions = new HashMap<>();

  /** The mean service time in milliseconds, by target and query. */
  public BiFunction<String, String, Double> serviceMillis = (target, query) -> 1.0;

  /** How much slower than usual the server is at a time, in seconds since it started. */
  DoubleUnaryOperator slowdown = seconds -> 1;

  public boolean randomService;
  double stallAt = Double.MAX_VALUE;
  double stallSeconds;
  public double failsAt = Double.MAX_VALUE;
  boolean failsForGood;
  int resets;
  final List<Load> loads = new ArrayList<>();
  private long now;
  private long bootedAt;

  public SimulatedServer(int units, long seed) {
    this.units = units;
    this.random = new SplittableRandom(seed);
  }

  static Findings findings() {
    return new Findings(
        new Findings.Observer() {
          @Override
          public void progress(String message) {}

          @Override
          public void phaseFinished() {}
        });
  }

  @Override
  public Slice run(Load load) {
    loads.add(load);
    Cell cell = load.cell();
    Slice slice = new Slice();
    Schedule schedule =
        new Schedule(load, load.sequence(), positions.getOrDefault(cell.subject(), 0L), now);
    PriorityQueue<Long> threads = new PriorityQueue<>(Collections.nCopies(cell.threads(), now));
    PriorityQueue<Long> free = new PriorityQueue<>(Collections.nCopies(units, now));
    long last = now;
    while (!threads.isEmpty()) {
      long time = threads.poll();
      last = Math.max(last, time);
      Schedule.Ticket ticket = schedule.next(time, slice);
      if (ticket != null && time / 1e9 >= failsAt) {
        slice.recordError(ticket.query(), "connection lost", true);
      } else if (ticket != null) {
        long started = Math.max(time, ticket.intended());
        long begins = afterStall(Math.max(started, free.poll()));
        long ends = begins + service(cell.target(), ticket.query(), begins);
        free.add(ends);
        threads.add(ends);
        schedule.record(ticket, started, ends - started, slice);
      }
    }
    slice.setNanos(schedule.elapsed(last));
    positions.put(cell.subject(), schedule.nextPosition());
    now += slice.nanos();
    return slice;
  }

  @Override
  public long nanoTime() {
    return now;
  }

  @Override
  public void reset() {
    resets++;
    bootedAt = now;
    failsAt = failsForGood ? failsAt : Double.MAX_VALUE;
  }

  private long afterStall(long time) {
    double seconds = time / 1e9;
    return seconds >= stallAt && seconds < stallAt + stallSeconds
        ? Math.round((stallAt + stallSeconds) * 1e9)
        : time;
  }

  private long service(String target, String query, long time) {
    double mean =
        serviceMillis.apply(target, query) * slowdown.applyAsDouble((time - bootedAt) / 1e9);
    return Math.round(1e6 * mean * (randomService ? random.nextExponential() : 1));
  }
}
