package dev.cipolla.jmeter.method;

import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Hands out the requests of one load to any number of threads. Times are in nanoseconds. */
public final class Schedule {
  /** An open-load request that starts later than this after its intended start counts as late. */
  private static final long LATE_NANOS = 1_000_000;

  private final Load load;
  private final List<String> sequence;
  private final long position;
  private final long start;
  private final AtomicLong issued = new AtomicLong();
  private volatile boolean closed;
  private final SplittableRandom random;
  private long arrivals;
  private double lastArrival;

  /** One request: its query, and when it is meant to start. */
  public record Ticket(String query, long intended) {}

  /**
   * Starts a load.
   *
   * @param sequence the load's, which is worked out before its time runs
   * @param position where in the mix's sequence to begin, so that proportions hold across loads
   */
  public Schedule(Load load, List<String> sequence, long position, long start) {
    this.load = load;
    this.sequence = sequence;
    this.position = load.script().isEmpty() ? position : 0;
    this.start = start;
    this.random = new SplittableRandom(start);
  }

  /** The next request for a thread that is free at this time, or null when the load is over. */
  public @Nullable Ticket next(long now, Slice slice) {
    Cell cell = load.cell();
    while (!closed) {
      if (!load.script().isEmpty()) {
        long number = issued.getAndIncrement();
        return number < sequence.size() ? ticket(number, now) : null;
      }
      if (!cell.isOpen()) {
        // However short the load, it has one request for each thread.
        boolean over = now - start >= load.nanos() && issued.get() >= cell.threads();
        return over ? null : ticket(issued.getAndIncrement(), now);
      }
      long number = issued.getAndIncrement();
      long offset = load.poisson() ? randomArrival() : Math.round(number * 1e9 / cell.rate());
      if (offset >= load.nanos()) {
        return null;
      }
      if (now - (start + offset) <= load.dropAfterNanos()) {
        return ticket(number, start + offset);
      }
      slice.countDropped();
    }
    return null;
  }

  /**
   * Records a request that succeeded. Under an open load its latency counts from the intended
   * start, so that the wait behind a stall is not hidden.
   */
  public void record(Ticket ticket, long started, long serviceNanos, Slice slice) {
    long waited = load.cell().isOpen() ? Math.max(0, started - ticket.intended()) : 0;
    if (waited > LATE_NANOS) {
      slice.countLate();
    }
    slice.record(ticket.query(), waited + serviceNanos);
    if (!load.script().isEmpty()) {
      slice.keep(serviceNanos);
    }
  }

  /** How long the load lasted if its last request finished at the given time. */
  public long elapsed(long finished) {
    return load.cell().isOpen() ? Math.max(load.nanos(), finished - start) : finished - start;
  }

  /** Ends the load early. */
  public void close() {
    closed = true;
  }

  public long nextPosition() {
    return position + issued.get();
  }

  /**
   * The next arrival of a Poisson process, given that the load has as many requests as an even one:
   * the earliest of the remaining ones, each of which is as likely at any moment that is left.
   */
  private synchronized long randomArrival() {
    double left = Math.ceil(load.nanos() * load.cell().rate() / 1e9) - arrivals++;
    if (left <= 0) {
      return load.nanos();
    }
    lastArrival += (load.nanos() - 1 - lastArrival) * (1 - Math.pow(random.nextDouble(), 1 / left));
    return (long) lastArrival;
  }

  private Ticket ticket(long number, long intended) {
    return new Ticket(sequence.get((int) ((position + number) % sequence.size())), intended);
  }
}
