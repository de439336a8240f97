package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.Experiment;
import dev.cipolla.jmeter.method.Mix;
import dev.cipolla.jmeter.method.OpenExperiment;
import java.util.List;

/** A fixed arrival rate with bounded workers, or a search for the highest rate that is stable. */
public final class OpenLoadGroup extends CoordinatedGroup {
  private static final long serialVersionUID = 1;

  static final Setting RATE =
      Setting.line(
          "rate",
          "Requests per second",
          "",
          "Over all load machines. Blank searches for the highest stable rate.");
  static final Setting WORKERS =
      Setting.line(
          "workers",
          "Workers",
          "16",
          "The most requests in progress; the others wait, and their latency shows it.");
  static final Setting HOLD =
      Setting.line(
          "hold",
          "Hold seconds",
          "1",
          "How long a rate is held before the backlog drains and the next target has its turn.");
  static final Setting DROP =
      Setting.line(
          "dropAfter",
          "Drop after seconds",
          "2",
          "A request that would start later than this is dropped and counted.");

  static final Setting ARRIVALS =
      Setting.line(
          "arrivals",
          "Arrivals",
          "even",
          "even, or poisson for random moments as from many independent users.");

  @Override
  public List<Setting> settings() {
    return List.of(
        RATE,
        ARRIVALS,
        WORKERS,
        HOLD,
        DROP,
        SECONDS,
        WARM_UP,
        LIMIT,
        TARGETS,
        WORKLOAD_QUERIES,
        COMPARE);
  }

  @Override
  Experiment experiment(List<String> targets, GroupQueries groupQueries) {
    Mix mix = groupQueries.mix();
    List<Mix> mixes =
        mix != null ? List.of(mix) : groupQueries.names().stream().map(Mix::of).toList();
    Double rate = RATE.optionalNumber(this);
    if (rate != null && rate == 0) {
      throw RATE.wrong(this, "more than 0, or blank");
    }
    if (!ARRIVALS.text(this).matches("(?i)even|poisson")) {
      throw ARRIVALS.wrong(this, "even or poisson");
    }
    return new OpenExperiment(
        getName(),
        targets,
        mixes,
        rate == null ? 0 : rate,
        WORKERS.whole(this, 1),
        HOLD.number(this),
        DROP.number(this),
        ARRIVALS.text(this).equalsIgnoreCase("poisson"),
        timing());
  }
}
