package dev.cipolla.jmeter.method;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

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

  /** The part of the remaining budget that a search's warm-up, or one of its steps, may take. */
  private static final double SEARCH_PART = 0.25;

  /** Fewer steady rounds give no interval worth the name, so even a budget allows these. */
  private static final int FEWEST_ROUNDS = 5;

  /** A mix goes on past its time for this many requests, if one of its queries has not run yet. */
  private static final int PATIENCE = 200;

  private final LoadGenerator generator;
  private final Findings findings;
  private final Timing timing;
  private final @Nullable Arrivals arrivals;
  private final long created;
  private final Map<Cell, Double> latencyMillis = new HashMap<>();

  /** The system under test failed during a slice. */
  private static final class Breakdown extends RuntimeException {
    private static final long serialVersionUID = 1;

    Breakdown(String message) {
      super(message);
    }
  }

  /** How an open load's requests come. */
  record Arrivals(long holdNanos, long dropAfterNanos, boolean poisson) {}

  /** For closed loops. */
  public Interleaver(LoadGenerator generator, Findings findings, Timing timing) {
    this(generator, findings, timing, null);
  }

  Interleaver(
      LoadGenerator generator, Findings findings, Timing timing, @Nullable Arrivals arrivals) {
    this.generator = generator;
    this.findings = findings;
    this.timing = timing;
    this.arrivals = arrivals;
    this.created = generator.nanoTime();
  }

  /** Runs the cells until the steady part is as long as the start-up, and records them. */
  public Phase measure(String name, List<Cell> cells) {
    return measure(name, cells, phase -> true);
  }

  /** The same, going on until the figures are precise enough or the time is up. */
  Phase measure(String name, List<Cell> cells, Predicate<Phase> precise) {
    double seconds = timing.within(secondsLeft(), cells.size()).seconds();
    if (seconds < timing.seconds()) {
      findings.warn(
          String.format(
              Locale.ROOT,
              "To keep to its time, %s measured each figure for about %.2f s instead of %s s.",
              name,
              seconds,
              Timing.plain(timing.seconds())));
    }
    return recovering(
        name, restarts -> settle(name, cells, restarts, secondsLeft(), precise, findings::record));
  }

  /** Runs a search. The cells are warmed up first unless they are warm, and after any failure. */
  void search(String name, List<Cell> cells, boolean warm, Runnable search) {
    recovering(
        name,
        restarts -> {
          if (!warm || restarts > 0) {
            findings.recordWarmUp(
                settle(
                    name + " (warm-up)",
                    cells,
                    restarts,
                    SEARCH_PART * secondsLeft(),
                    phase -> true,
                    phase -> {}));
          }
          search.run();
          return restarts;
        });
  }

  /** Runs a fixed number of rounds on a system that is already warm. */
  Map<Cell, List<Slice>> rounds(String step, List<Cell> cells, int count) {
    Map<Cell, List<Slice>> slices = emptyRounds(cells);
    long nanos =
        sliceNanos(
            timing.within(SEARCH_PART * secondsLeft() * Series.SECTIONS / count, cells.size()));
    for (int round = 0; round < count; round++) {
      findings.progress(step + ", round " + (round + 1) + " of " + count);
      round(slices, round, nanos);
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

  private Phase settle(
      String name,
      List<Cell> cells,
      int restarts,
      double allowed,
      Predicate<Phase> precise,
      Consumer<Phase> sink) {
    Map<Cell, List<Slice>> slices = emptyRounds(cells);
    Timing times = timing.within(allowed, cells.size());
    long nanos = sliceNanos(times);
    int wanted = times.steadyRounds(nanos);
    // The first round prepares statements and opens connections, so it is never steady.
    int leastStartUp = 1;
    int nextLook = 0;
    long begun = generator.nanoTime();
    double seconds = 0;
    for (int done = 1; ; done++) {
      if (seconds < times.warmUp()) {
        leastStartUp = done;
      }
      round(slices, done - 1, nanos);
      seconds = (generator.nanoTime() - begun) / 1e9;
      double perRound = seconds / done;
      SteadyState steady = Phase.steadyState(slices);
      int start = Math.max(leastStartUp, steady.start());
      Map<Cell, List<Slice>> copy = new LinkedHashMap<>();
      slices.forEach((cell, all) -> copy.put(cell, List.copyOf(all)));
      Phase phase = new Phase(name, copy, start, Phase.State.UNFINISHED, restarts);
      boolean held = steady.settled() && done - start >= start;
      boolean late =
          (seconds >= times.limit() && done - leastStartUp >= wanted)
              || (seconds + perRound > allowed && done - leastStartUp >= FEWEST_ROUNDS);
      boolean outOfTime = late && phase.everyQueryRanOr(PATIENCE);
      boolean enough =
          held
              && done - start >= wanted
              && done >= nextLook
              && phase.everyQueryRanOr(Long.MAX_VALUE);
      if (enough && !precise.test(phase)) {
        // Working the intervals out takes all slices, and a few more rounds hardly change them.
        nextLook = done + done / 4;
        enough = false;
      }
      if (outOfTime || enough) {
        phase =
            new Phase(
                name,
                copy,
                start,
                held ? Phase.State.SETTLED : Phase.State.NEVER_SETTLED,
                restarts);
        sink.accept(phase);
        return phase;
      }
      sink.accept(phase);
      generator.rest();
      int steadyRounds = steady.settled() ? done - start : 0;
      int needed = Math.max(wanted, start);
      double most =
          Math.max(
              Math.max(1, FEWEST_ROUNDS + leastStartUp - done) * perRound,
              Math.min(
                  allowed - seconds,
                  Math.max(times.limit() - seconds, (wanted + leastStartUp - done) * perRound)));
      findings.progress(
          String.format(
              Locale.ROOT,
              "%s: round %d, %d steady of %d needed; about %.0f s left, at most %.0f",
              name,
              done,
              steadyRounds,
              needed,
              Math.min(most, Math.max(1, needed - steadyRounds) * perRound),
              most));
    }
  }

  private double secondsLeft() {
    return timing.budget() == 0
        ? Double.POSITIVE_INFINITY
        : Math.max(0, timing.budget() - (generator.nanoTime() - created) / 1e9);
  }

  private long sliceNanos(Timing times) {
    return arrivals == null ? times.sliceNanos() : arrivals.holdNanos();
  }

  /**
   * Each two rounds have an order of their own, so that no cell keeps its neighbours. The second
   * runs it backwards, which cancels a steady drift.
   */
  private void round(Map<Cell, List<Slice>> slices, int number, long nanos) {
    List<Map.Entry<Cell, List<Slice>>> order = new ArrayList<>(slices.entrySet());
    // Two cells have no other neighbours to get.
    if (order.size() > 2) {
      Collections.shuffle(order, new Random(new SplittableRandom(number / 2).nextLong()));
    }
    if (number % 2 == 1) {
      Collections.reverse(order);
    }
    order.forEach(entry -> entry.getValue().add(slice(entry.getKey(), nanos)));
  }

  private Slice slice(Cell cell, long shortest) {
    double least =
        cell.isOpen()
            ? LATENCIES_PER_SLICE * 1e9 / cell.rate()
            : LATENCIES_PER_SLICE * 1e6 * latencyMillis.getOrDefault(cell, 0.0);
    long nanos = Math.max(shortest, Math.round(least));
    Slice slice =
        generator.run(
            arrivals == null
                ? Load.timed(cell, nanos, 0)
                : new Load(cell, nanos, arrivals.dropAfterNanos(), arrivals.poisson(), List.of()));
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
