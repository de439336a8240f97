package dev.cipolla.jmeter.results;

import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.method.Timing;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.workload.Query;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Thresholds for continuous integration. A null threshold is not applied.
 *
 * @param minShare the least throughput, as a share of the baseline target's
 * @param maxP99 in milliseconds
 * @param maxErrors failed requests per query, and dropped requests per fixed rate
 * @param saved earlier results to compare with
 * @param maxRegression the largest fall from them, 0.1 for 10%
 */
public record Gate(
    @Nullable Double minShare,
    @Nullable Double maxP99,
    long maxErrors,
    @Nullable Results saved,
    double maxRegression) {
  /** Fails only on errors and on zero samples. */
  public static final Gate DEFAULT = new Gate(null, null, 0, null, 0.1);

  public Gate {
    if (minShare != null && !(minShare >= 0 && minShare <= 10)) {
      throw new UsageException("The least share is a fraction, such as 0.8 for 80%");
    }
    if ((maxP99 != null && !(maxP99 > 0)) || maxErrors < 0) {
      throw new UsageException(
          "The highest p99 must be more than 0 ms, and the most errors 0 or more");
    }
    if (!(maxRegression >= 0 && maxRegression < 1)) {
      throw new UsageException("The largest regression is a fraction below 1, such as 0.1 for 10%");
    }
  }

  public List<Results.Check> check(Results results) {
    List<Results.Check> checks = new ArrayList<>();
    results.targets().forEach((name, target) -> checkTarget(results, name, target, checks));
    // A threshold that met no figure must not look like a pass.
    if (results.complete()
        && (minShare != null
            || results.queries().keySet().stream()
                .anyMatch(query -> of(query, results).minShare != null))
        && checks.stream().noneMatch(c -> c.name().endsWith(" share"))) {
      checks.add(
          new Results.Check(
              "all",
              "share",
              false,
              "no share was measured: that takes a closed loop on two targets"));
    }
    if (results.complete()
        && saved != null
        && checks.stream().noneMatch(c -> c.name().endsWith(" regression"))) {
      checks.add(
          new Results.Check(
              "all",
              "regression",
              false,
              "the saved results have no query and target in common with these"));
    }
    return checks;
  }

  /** These thresholds, with a query's own in their place where it has any. */
  private Gate of(String query, Results results) {
    Results.QueryText text = results.queries().get(query);
    Query.Thresholds own = text == null ? null : text.thresholds();
    if (own == null) {
      return this;
    }
    return new Gate(
        own.minShare() == null ? minShare : own.minShare(),
        own.maxP99() == null ? maxP99 : own.maxP99(),
        Objects.requireNonNullElse(own.maxErrors(), maxErrors),
        saved,
        maxRegression);
  }

  private void checkTarget(
      Results results, String name, TargetResults target, List<Results.Check> checks) {
    target
        .refused()
        .forEach(
            (query, error) -> checks.add(new Results.Check(name, query + " fails", false, error)));
    target
        .invariants()
        .forEach(
            (invariant, rows) ->
                checks.add(
                    new Results.Check(
                        name, "invariant " + invariant, rows == 0, rows + " rows break it")));
    Set<String> queries = new LinkedHashSet<>(target.queries().keySet());
    queries.addAll(target.errors().keySet());
    for (String query : queries) {
      TargetResults.Errors errors = target.errors().get(query);
      long allowed = of(query, results).maxErrors;
      checks.add(
          errors == null
              ? new Results.Check(name, query + " errors", true, "none")
              : new Results.Check(
                  name,
                  query + " errors",
                  errors.count() <= allowed,
                  errors.count()
                      + " failed, "
                      + allowed
                      + " allowed; the first: "
                      + errors.first()));
    }
    TargetResults earlier = saved == null ? null : saved.targets().get(name);
    target
        .closedLoops()
        .forEach(
            (query, figures) -> {
              Gate own = of(query, results);
              own.checkLatency(name, query, figures, checks);
              Estimate share = figures.share();
              if (own.minShare != null && share != null) {
                checks.add(
                    new Results.Check(
                        name,
                        query + " share",
                        share.value() >= own.minShare,
                        text(
                            "%.3f of the baseline's throughput (%.3f to %.3f), at least %.3f wanted",
                            share.value(), share.low(), share.high(), own.minShare)));
              }
              Figures before = earlier == null ? null : earlier.closedLoops().get(query);
              if (before != null && (share != null || isOnlyTarget())) {
                checks.add(regression(name, query, figures, before));
              }
            });
    for (TargetResults.MixResult mix : target.mixes()) {
      mix.queries()
          .forEach(
              (query, figures) -> {
                if (figures.samples() == 0) {
                  checks.add(
                      new Results.Check(
                          name,
                          query + " in the mix",
                          false,
                          "it never ran in the steady state; measure for longer, or give it a larger weight or 0"));
                }
              });
    }
    for (TargetResults.OpenLoad open : target.openLoads()) {
      String label = text("%s at %s/s", open.query(), Timing.plain(open.rate()));
      of(open.query(), results).checkLatency(name, label, open.figures(), checks);
      checks.add(
          new Results.Check(
              name,
              label + " dropped",
              open.dropped() <= maxErrors,
              open.dropped() + " dropped, " + maxErrors + " allowed"));
    }
  }

  /** With several targets the baseline's own throughput only shows how fast the machine was. */
  private boolean isOnlyTarget() {
    return saved != null && saved.targets().size() == 1;
  }

  private void checkLatency(
      String target, String label, Figures figures, List<Results.Check> checks) {
    checks.add(
        new Results.Check(
            target,
            label + " samples",
            figures.samples() > 0,
            figures.samples() + " in the steady state"));
    double p99 = figures.latency().p99().value();
    if (maxP99 != null) {
      checks.add(
          new Results.Check(
              target,
              label + " p99",
              p99 <= maxP99,
              text(
                  "%.3f ms%s, at most %.3f ms wanted",
                  p99,
                  Figures.supports(figures.samples(), 99)
                      ? ""
                      : " from only " + figures.samples() + " samples",
                  maxP99)));
    }
  }

  /** Compares shares where there are any, since they carry over between machines. */
  private Results.Check regression(String target, String query, Figures now, Figures before) {
    Estimate share = now.share();
    Estimate shareBefore = before.share();
    Estimate change =
        (share != null && shareBefore != null
                ? share.over(shareBefore)
                : now.throughputEstimate().over(before.throughputEstimate()))
            .minusOne();
    boolean regressed = change.value() < -maxRegression && change.high() < 0;
    return new Results.Check(
        target,
        query + " regression",
        !regressed,
        text(
            "%s changed by %+.1f%% (%+.1f%% to %+.1f%%), a fall of %.1f%% allowed",
            share != null && shareBefore != null ? "the share" : "throughput",
            100 * change.value(),
            100 * change.low(),
            100 * change.high(),
            100 * maxRegression));
  }

  private static String text(String format, Object... arguments) {
    return String.format(Locale.ROOT, format, arguments);
  }
}
