package dev.cipolla.jmeter.method;

import java.io.Serializable;
import java.util.List;

/**
 * An order to apply a cell's load for a while.
 *
 * @param dropAfterNanos how late an open-load request may be before it is dropped
 * @param poisson whether open-load requests arrive at random moments
 * @param script if not empty, exactly these queries are run, and each latency is kept
 */
public record Load(Cell cell, long nanos, long dropAfterNanos, boolean poisson, List<String> script)
    implements Serializable {
  public static Load timed(Cell cell, long nanos, long dropAfterNanos) {
    return new Load(cell, nanos, dropAfterNanos, false, List.of());
  }

  /** The same, lasting at least this long. */
  public Load atLeast(long least) {
    return new Load(cell, Math.max(nanos, least), dropAfterNanos, poisson, script);
  }

  /** The queries of one cycle, in the order in which they are sent. */
  public List<String> sequence() {
    return script.isEmpty() ? cell.mix().sequence() : script;
  }

  public static Load scripted(String target, List<String> script) {
    Mix mix = Mix.of(script.toArray(String[]::new));
    return new Load(Cell.closed(target, mix, 1), 0, 0, false, List.copyOf(script));
  }

  /** The part of this load that one of several machines applies; it may have no threads. */
  public Load part(int index, int machines) {
    int threads = cell.threads() / machines + (index < cell.threads() % machines ? 1 : 0);
    double rate = cell.rate() * threads / cell.threads();
    return new Load(
        new Cell(cell.target(), cell.mix(), threads, rate), nanos, dropAfterNanos, poisson, script);
  }
}
