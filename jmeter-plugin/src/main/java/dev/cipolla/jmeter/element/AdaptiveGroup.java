package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.ClosedExperiment;
import dev.cipolla.jmeter.method.Experiment;
import dev.cipolla.jmeter.method.Pairing;
import java.util.List;
import java.util.Objects;

/** A closed loop over each query, each pair and the mix, at a fixed thread count or at the knee. */
public final class AdaptiveGroup extends CoordinatedGroup {
  private static final long serialVersionUID = 1;

  static final Setting FIND_KNEE =
      Setting.of(
          Setting.Kind.FLAG,
          "findKnee",
          "Find the knee",
          "true",
          "Raise the thread count until throughput levels off, and measure there.");
  static final Setting THREADS =
      Setting.line("threads", "Threads", "4", "Without the knee search. Over all load machines.");
  static final Setting MOST_THREADS =
      Setting.line(
          "maxThreads",
          "Most threads",
          "32",
          "For the knee search. Each holds one connection to every target.");
  static final Setting PAIRS =
      Setting.line(
          "pairTargets",
          "Measure pairs on",
          "",
          "Target names, or last, or all. Blank or none for no pairs.");

  static final Setting MOST_PAIRS =
      Setting.line(
          "maxPairs",
          "Most pairs",
          Integer.toString(Pairing.DEFAULT_MOST),
          "Of more pairs, this many are drawn by their queries' weights.");
  static final Setting PRECISION =
      Setting.line(
          "pairPrecision",
          "Pair precision",
          "",
          "0.03 goes on until every deviation is known to ±3%, or the time limit.");

  @Override
  public List<Setting> settings() {
    return List.of(
        FIND_KNEE,
        THREADS,
        MOST_THREADS,
        PAIRS,
        MOST_PAIRS,
        PRECISION,
        SECONDS,
        WARM_UP,
        LIMIT,
        BUDGET,
        TARGETS,
        WORKLOAD_QUERIES,
        COMPARE);
  }

  @Override
  Experiment experiment(List<String> targets, GroupQueries groupQueries) {
    List<String> pairTargets =
        switch (PAIRS.text(this)) {
          case "none" -> List.of();
          case "all" -> targets;
          case "last" -> List.of(targets.get(targets.size() - 1));
          default -> PAIRS.list(this);
        };
    if (!targets.containsAll(pairTargets)) {
      throw PAIRS.wrong(this, "none, last, all or some of " + targets);
    }
    boolean findKnee = FIND_KNEE.flag(this);
    int threads = (findKnee ? MOST_THREADS : THREADS).whole(this, 1);
    return new ClosedExperiment(
        getName(),
        targets,
        groupQueries.names(),
        new Pairing(
            pairTargets,
            groupQueries.weights(),
            MOST_PAIRS.whole(this, 1),
            Objects.requireNonNullElse(PRECISION.optionalNumber(this), 0.0)),
        groupQueries.mix(),
        threads,
        findKnee,
        timing());
  }
}
