package dev.cipolla.jmeter.method;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * Measures several cells in rounds of short slices, so that a change in the machine's speed reaches
 * all of them alike. It never runs two slices at once. The experiment's thread uses it.
 */
public final class Interleaver {
  private static final int MOST_RESTARTS = 2;

  /**
   * A slice lasts this many mean latencies at least, so that threads idling at its end matter
   * little.
   */
  private static final int LATENCIES_PER_SLICE = 5;

  private final LoadGenerator generator;
  private final Findings findings;
  private final Timing timing;
  private final long sliceNanos;
  private final long dropAfterNanos;
  private final Map<Cell, Double> latencyMillis = new HashMap<>();

  /** The system under test failed during a slice. */
  private static final class Breakdown extends RuntimeException {
    private static final long serialVersionUID = 1;

    Breakdown(String message) {
      super(message);
    }
  }

  /** For closed loops. */
  public Interleaver(LoadGenerator generator, Findings findings, Timing timing) {
    this(generator, findings, timing, timing.sliceNanos(), 0);
  }

  Interleaver(
      LoadGenerator generator,
      Findings findings,
      Timing timing,
      long sliceNanos,
      long dropAfterNanos) {
    this.generator = generator;
    this.findings = findings;
    this.timing = timing;
    this.sliceNanos = sliceNanos;
    this.dropAfterNanos = dropAfterNanos;
  }

  /** Runs the cells until the steady part is as long as the start-up, and records them. */
  public Phase measure(String name, List<Cell> cells) {
    return recovering(name, restarts -> settle(name, cells, restarts, findings::record));
  }

  /** Runs a search. The cells are warmed up first unless they are warm, and after any failure. */
  void search(String name, List<Cell> cells, boolean warm, Runnable search) {
    recovering(
        name,
        restarts -> {
          if (!warm || restarts > 0) {
            findings.recordWarmUp(settle(name + " (warm-up)", cells, restarts, phase -> {}));
          }
          search.run();
          return restarts;
        });
  }

  /** Runs a fixed number of rounds on a system that is already warm. */
  Map<Cell, List<Slice>> rounds(String step, List<Cell> cells, int count) {
    Map<Cell, List<Slice>> slices = emptyRounds(cells);
    for (int round = 0; round < count; round++) {
      findings.progress(step + ", round " + (round + 1) + " of " + count);
      round(slices, round);
    }
    return slices;
  }

  private <T> T recovering(String name, IntFunction<T> attempt) {
    for (int restarts = 0; ; restarts++) {
      try {
        return attempt.apply(restarts);
      } catch (Breakdown e) {
        if (restarts == MOST_RESTARTS) {
          throw new RunFailure(name + " failed again after " + restarts + " resets", e);
        }
        findings.warn(name + " was reset and warmed up again after a failure of " + e.getMessage());
        generator.reset();
      }
    }
  }

  private Phase settle(String name, List<Cell> cells, int restarts, Consumer<Phase> sink) {
    Map<Cell, List<Slice>> slices = emptyRounds(cells);
    int wanted = timing.steadyRounds(sliceNanos);
    // The first round prepares statements and opens connections, so it is never steady.
    int leastStartUp = 1;
    long begun = generator.nanoTime();
    double seconds = 0;
    for (int done = 1; ; done++) {
      if (seconds < timing.warmUp()) {
        leastStartUp = done;
      }
      round(slices, done - 1);
      seconds = (generator.nanoTime() - begun) / 1e9;
      SteadyState steady = Phase.steadyState(slices);
      int start = Math.max(leastStartUp, steady.start());
      boolean held = steady.settled() && done - start >= start;
      boolean outOfTime = seconds >= timing.limit() && done - leastStartUp >= wanted;
      Phase.State state = Phase.State.UNFINISHED;
      if (held && (done - start >= wanted || outOfTime)) {
        state = Phase.State.SETTLED;
      } else if (outOfTime) {
        state = Phase.State.NEVER_SETTLED;
      }
      Map<Cell, List<Slice>> copy = new LinkedHashMap<>();
      slices.forEach((cell, all) -> copy.put(cell, List.copyOf(all)));
      Phase phase = new Phase(name, copy, start, state, restarts);
      sink.accept(phase);
      findings.progress(
          String.format(
              Locale.ROOT,
              "%s: round %d, %d steady of %d needed",
              name,
              done,
              steady.settled() ? done - start : 0,
              Math.max(wanted, start)));
      if (state != Phase.State.UNFINISHED) {
        return phase;
      }
    }
  }

  /** Every other round runs backwards, so that no cell always follows the same neighbour. */
  private void round(Map<Cell, List<Slice>> slices, int number) {
    List<Map.Entry<Cell, List<Slice>>> order = new ArrayList<>(slices.entrySet());
    if (number % 2 == 1) {
      Collections.reverse(order);
    }
    order.forEach(entry -> entry.getValue().add(slice(entry.getKey())));
  }

  private Slice slice(Cell cell) {
    double least =
        cell.isOpen()
            ? LATENCIES_PER_SLICE * 1e9 / cell.rate()
            : LATENCIES_PER_SLICE * 1e6 * latencyMillis.getOrDefault(cell, 0.0);
    Slice slice =
        generator.run(Load.timed(cell, Math.max(sliceNanos, Math.round(least)), dropAfterNanos));
    findings.countErrors(cell.target(), slice);
    if (slice.broken()) {
      throw new Breakdown(cell.subject() + ": " + slice.all().firstError());
    }
    if (slice.count() > 0) {
      latencyMillis.merge(cell, slice.all().meanMillis(), Math::min);
    }
    return slice;
  }

  private static Map<Cell, List<Slice>> emptyRounds(List<Cell> cells) {
    Map<Cell, List<Slice>> slices = new LinkedHashMap<>();
    cells.forEach(cell -> slices.put(cell, new ArrayList<>()));
    return slices;
  }
}
