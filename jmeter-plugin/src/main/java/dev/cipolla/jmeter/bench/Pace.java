package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.method.Timing;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * How long a bench measures, and how it shares a budget among its plans.
 *
 * @param seconds the steady time of a query or pair
 * @param mixSeconds that of the mix, which gives the report's answer
 * @param hold how long an open load's rate is held at a time
 * @param limit the most that a phase may take, if it was given
 * @param budget the most that all plans together may take, if it was given
 */
public record Pace(
    double seconds,
    double mixSeconds,
    double warmUp,
    double hold,
    int mostPairs,
    boolean findKnee,
    boolean fixedRate,
    @Nullable Double limit,
    @Nullable Double budget) {
  /** A phase runs for about twice its steady time, and a search for the knee adds twice that. */
  private static final int WITH_START_UP = 2;

  private static final int WITH_KNEE = 3;
  private static final int HOLDS_AT_A_RATE = 12;
  private static final int HOLDS_IN_A_SEARCH = 18;
  private static final double SHORTEST_HOLD = 0.05;

  /**
   * A plan with the time that it is expected to take.
   *
   * @param steadySeconds for each of its figures
   */
  record Part(Plan plan, double steadySeconds, double expected, boolean open) {}

  Part alone(Plan plan, int queries, int targets, int pairTargets) {
    int pairs = (int) Math.min(mostPairs, queries * (queries - 1L) / 2);
    return closed(plan, seconds, queries * targets + pairs * pairTargets);
  }

  Part mixed(Plan plan, int targets) {
    return closed(plan, mixSeconds, targets);
  }

  Part open(Plan plan, int subjects) {
    return new Part(
        plan, seconds, subjects * hold * (fixedRate ? HOLDS_AT_A_RATE : HOLDS_IN_A_SEARCH), true);
  }

  private Part closed(Plan plan, double steady, int cells) {
    double expected = warmUp + WITH_START_UP * cells * steady;
    return new Part(
        plan,
        steady,
        Math.min(expected, limit == null ? expected : limit) * (findKnee ? WITH_KNEE : 1),
        false);
  }

  /** The seconds that these parts are expected to take, when so many have been spent. */
  double expected(List<Part> parts, double spent) {
    double all = parts.stream().mapToDouble(Part::expected).sum();
    return budget == null ? all : Math.min(all, Math.max(0, budget - spent));
  }

  /** The properties that hold the first of these parts to its share of what is left. */
  Properties forFirstOf(List<Part> parts, double spent) {
    Part part = parts.get(0);
    double allowed =
        limit == null || part.open()
            ? Double.POSITIVE_INFINITY
            : limit * (findKnee ? WITH_KNEE : 1);
    if (budget != null) {
      double all = parts.stream().mapToDouble(Part::expected).sum();
      double left = Math.max(0.1, budget - spent);
      allowed = Math.min(allowed, left * part.expected() / all);
    }
    Properties properties = new Properties();
    properties.setProperty("cipolla.seconds", Timing.plain(part.steadySeconds()));
    properties.setProperty(
        "cipolla.hold",
        Timing.plain(
            Math.max(
                Math.min(hold, SHORTEST_HOLD), hold * Math.min(1, allowed / part.expected()))));
    if (Double.isFinite(allowed)) {
      properties.setProperty("cipolla.budget", Timing.plain(allowed));
    }
    return properties;
  }
}
