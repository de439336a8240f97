package dev.cipolla.jmeter.method;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Cells that were measured together: in each round, every cell ran for one slice.
 *
 * @param startUpRounds the rounds of the transient, which are left out of the figures
 * @param restarts how often a failure made the phase reset and warm up again
 */
public record Phase(
    String name, Map<Cell, List<Slice>> slices, int startUpRounds, State state, int restarts) {

  /** How far a phase has come. */
  public enum State {
    UNFINISHED,
    SETTLED,
    NEVER_SETTLED
  }

  /** A finished phase, split where its own data say that the transient ends. */
  public static Phase observed(String name, Map<Cell, List<Slice>> slices, int leastStartUp) {
    SteadyState steady = steadyState(slices);
    int start = Math.max(steady.start(), leastStartUp);
    return new Phase(
        name, slices, start, steady.settled() ? State.SETTLED : State.NEVER_SETTLED, 0);
  }

  /** The latest end of a transient among the targets. */
  static SteadyState steadyState(Map<Cell, List<Slice>> slices) {
    List<SteadyState> each = speeds(slices).values().stream().map(SteadyState::of).toList();
    return new SteadyState(
        each.stream().mapToInt(SteadyState::start).max().orElse(0),
        each.stream().allMatch(SteadyState::settled));
  }

  /** For each target and round, the mean logarithm of its cells' speeds. */
  public static Map<String, double[]> speeds(Map<Cell, List<Slice>> slices) {
    Map<String, double[]> speeds = new LinkedHashMap<>();
    slices.forEach(
        (cell, rounds) -> {
          long cells =
              slices.keySet().stream().filter(c -> c.target().equals(cell.target())).count();
          double[] sum = speeds.computeIfAbsent(cell.target(), target -> new double[rounds.size()]);
          for (int i = 0; i < sum.length; i++) {
            Slice slice = rounds.get(i);
            // An open load fixes the throughput, so there only latency shows a transient.
            double speed =
                cell.isOpen() ? 1 / slice.all().percentileMillis(50) : slice.throughput();
            sum[i] += speed > 0 && Double.isFinite(speed) ? Math.log(speed) / cells : 0;
          }
        });
    return speeds;
  }

  public int rounds() {
    return slices.values().stream().mapToInt(List::size).min().orElse(0);
  }

  /** Whether in the steady rounds each mix has sent all its queries, or else this many requests. */
  boolean everyQueryRanOr(long requests) {
    return slices.entrySet().stream()
        .allMatch(
            cell -> {
              List<Slice> steady = cell.getValue().subList(startUpRounds, cell.getValue().size());
              Set<String> missing = new HashSet<>(cell.getKey().mix().queries());
              steady.forEach(slice -> missing.removeAll(slice.statsByQuery().keySet()));
              return missing.isEmpty()
                  || steady.stream().mapToLong(slice -> slice.count() + slice.dropped()).sum()
                      >= requests;
            });
  }

  /** For each target and round, the requests per second of all its cells together. */
  public Map<String, List<Double>> throughputs() {
    Map<String, List<List<Slice>>> byTarget = new LinkedHashMap<>();
    slices.forEach(
        (cell, all) ->
            byTarget.computeIfAbsent(cell.target(), target -> new ArrayList<>()).add(all));
    Map<String, List<Double>> throughputs = new LinkedHashMap<>();
    byTarget.forEach(
        (target, cells) ->
            throughputs.put(
                target,
                IntStream.range(0, rounds())
                    .mapToObj(
                        round ->
                            1e9
                                * cells.stream().mapToLong(all -> all.get(round).count()).sum()
                                / Math.max(
                                    1,
                                    cells.stream().mapToLong(all -> all.get(round).nanos()).sum()))
                    .toList()));
    return throughputs;
  }

  /** For each round, the seconds of load up to its end. */
  public List<Double> times() {
    double[] ends = new double[rounds()];
    Arrays.setAll(
        ends,
        round -> slices.values().stream().mapToLong(all -> all.get(round).nanos()).sum() / 1e9);
    Arrays.parallelPrefix(ends, Double::sum);
    return Arrays.stream(ends).boxed().toList();
  }

  /** The seconds of load in the first rounds. */
  public double seconds(int rounds) {
    return slices.values().stream()
            .flatMap(all -> all.stream().limit(rounds))
            .mapToLong(Slice::nanos)
            .sum()
        / 1e9;
  }

  /** Each cell's start-up and steady state. */
  public List<Measured> measured() {
    List<Measured> cells = new ArrayList<>();
    slices.forEach(
        (cell, all) ->
            cells.add(
                new Measured(
                    cell,
                    new Series(all.subList(0, startUpRounds)),
                    new Series(all.subList(startUpRounds, all.size())))));
    return cells;
  }
}
