package dev.cipolla.jmeter.results;

import dev.cipolla.jmeter.method.Bottleneck;
import dev.cipolla.jmeter.method.Cell;
import dev.cipolla.jmeter.method.Curve;
import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.method.Findings;
import dev.cipolla.jmeter.method.LatencyStats;
import dev.cipolla.jmeter.method.Measured;
import dev.cipolla.jmeter.method.Mix;
import dev.cipolla.jmeter.method.Series;
import dev.cipolla.jmeter.method.Slice;
import dev.cipolla.jmeter.method.StartUpRun;
import dev.cipolla.jmeter.method.Subject;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Works out one target's figures from the slices that were measured. */
final class Analysis {
  private final Findings findings;
  private final String target;
  private final String baseline;
  private final boolean sharedProcessors;
  private final List<Measured> all;
  private final Map<String, Series> alone = new LinkedHashMap<>();
  private final Map<String, TargetResults.Errors> errors = new LinkedHashMap<>();

  Analysis(Findings findings, String target, boolean sharedProcessors) {
    this.findings = findings;
    this.target = target;
    this.baseline = findings.targets().get(0);
    this.sharedProcessors = sharedProcessors;
    this.all = findings.measured();
    for (Measured measured : own()) {
      if (!measured.cell().isOpen() && measured.cell().mix().isSingle()) {
        alone.put(measured.cell().mix().label(), measured.steady());
      }
    }
    ownOf(findings.errors())
        .forEach(
            (query, stats) ->
                errors.put(
                    query,
                    new TargetResults.Errors(stats.errors(), String.valueOf(stats.firstError()))));
  }

  /** The queries in {@code onlyInMix} get the figures that they have there. */
  TargetResults results(TargetNotes notes, Set<String> onlyInMix) {
    Map<String, Figures> queries = new LinkedHashMap<>();
    List<TargetResults.Pair> pairs = new ArrayList<>();
    List<TargetResults.MixResult> mixes = new ArrayList<>();
    List<TargetResults.OpenLoad> openLoads = new ArrayList<>();
    for (Measured measured : own()) {
      Cell cell = measured.cell();
      Mix mix = cell.mix();
      if (cell.isOpen()) {
        Slice total = measured.steady().total();
        openLoads.add(
            new TargetResults.OpenLoad(
                mix.label(), cell.rate(), total.late(), total.dropped(), figures(measured, null)));
      } else if (mix.isSingle()) {
        queries.put(mix.label(), figures(measured, null));
      } else {
        boolean isPair =
            List.copyOf(mix.weights().values()).equals(List.of(1, 1)) && isPredictable(mix);
        // Two queries of equal weight are measured twice: as a pair, and later as the mix.
        List<Measured> alike =
            own().stream()
                .filter(other -> !other.cell().isOpen() && other.cell().mix().equals(mix))
                .toList();
        if (isPair && measured == alike.get(0)) {
          pairs.add(pair(measured));
        }
        if (!isPair || (findings.isMix(mix) && measured == alike.get(alike.size() - 1))) {
          mixes.add(mix(measured));
        }
      }
    }
    mixes.forEach(
        mix ->
            mix.queries()
                .forEach(
                    (query, figures) -> {
                      if (onlyInMix.contains(query)) {
                        queries.putIfAbsent(query, figures);
                      }
                    }));
    return new TargetResults(
        notes.setUp,
        new LinkedHashMap<>(notes.placements),
        queries,
        pairs,
        mixes,
        predictorErrors(pairs),
        openLoads,
        ownOf(findings.stableRates()),
        ownOf(findings.curves()),
        findings.startUps(target),
        randomPenalty(),
        errors,
        notes.database(),
        new LinkedHashMap<>(notes.refused),
        new LinkedHashMap<>(notes.invariants),
        notes.explanations());
  }

  /** The figures of all requests, or of one query within a mix. */
  private Figures figures(Measured measured, @Nullable String query) {
    Cell cell = measured.cell();
    Series steady = measured.steady();
    Series base = onBaseline(cell);
    Function<Slice, LatencyStats> stats = slice -> query == null ? slice.all() : slice.stats(query);
    ToDoubleFunction<Slice> rate = slice -> stats.apply(slice).count() * 1e9 / slice.nanos();
    Estimate throughput = steady.estimate(rate);
    LatencyStats total = stats.apply(steady.total());
    List<String> counted = query == null ? cell.mix().queries() : List.of(query);
    return new Figures(
        throughput.value(),
        throughput.low(),
        throughput.high(),
        total.count(),
        counted.stream()
            .map(errors::get)
            .filter(Objects::nonNull)
            .mapToLong(TargetResults.Errors::count)
            .sum(),
        cell.threads(),
        cell.isOpen() ? null : findings.curve(cell.subject()).map(Curve::kneeThreads).orElse(null),
        base == null ? null : steady.relativeTo(base, rate),
        latency(stats, total.count(), steady::estimate),
        base == null
            ? null
            : latency(
                stats,
                Math.min(total.count(), stats.apply(base.total()).count()),
                figure -> steady.relativeTo(base, figure)),
        query == null ? cpu(steady, Slice::clientMicros) : null,
        query == null ? cpu(steady, Slice::serverMicros) : null,
        startUp(measured.startUp().total(), stats, rate),
        base == null ? null : steady.minus(base, slice -> stats.apply(slice).meanMillis()),
        total.retries(),
        total.rollbacks());
  }

  private static Figures.Latency latency(
      Function<Slice, LatencyStats> stats,
      long samples,
      Function<ToDoubleFunction<Slice>, Estimate> estimate) {
    DoubleFunction<Estimate> percentile =
        p -> estimate.apply(slice -> stats.apply(slice).percentileMillis(p));
    return new Figures.Latency(
        estimate.apply(slice -> stats.apply(slice).meanMillis()),
        percentile.apply(50),
        percentile.apply(95),
        percentile.apply(99),
        Figures.supports(samples, 99.9) ? percentile.apply(99.9) : null);
  }

  private static @Nullable Estimate cpu(Series series, ToDoubleFunction<Slice> micros) {
    return Double.isFinite(micros.applyAsDouble(series.total())) ? series.estimate(micros) : null;
  }

  private static Figures.@Nullable Transient startUp(
      Slice slice, Function<Slice, LatencyStats> of, ToDoubleFunction<Slice> rate) {
    LatencyStats stats = of.apply(slice);
    return stats.count() == 0
        ? null
        : new Figures.Transient(
            stats.count(),
            rate.applyAsDouble(slice),
            stats.meanMillis(),
            stats.percentileMillis(100));
  }

  private TargetResults.Pair pair(Measured measured) {
    Mix mix = measured.cell().mix();
    Estimate actual = measured.steady().estimate(Slice::throughput);
    Estimate deviation = deviation(measured);
    return new TargetResults.Pair(
        mix.queries().get(0),
        mix.queries().get(1),
        expected(mix).value(),
        bottleneck(mix),
        actual.value(),
        actual.low(),
        actual.high(),
        deviation.value(),
        deviation.low(),
        deviation.high(),
        deviation.covers(0));
  }

  private TargetResults.MixResult mix(Measured measured) {
    Mix mix = measured.cell().mix();
    Map<String, Figures> parts = new LinkedHashMap<>();
    mix.queries().forEach(query -> parts.put(query, figures(measured, query)));
    return isPredictable(mix)
        ? new TargetResults.MixResult(
            mix.weights(),
            figures(measured, null),
            parts,
            expected(mix),
            bottleneck(mix),
            deviation(measured))
        : new TargetResults.MixResult(
            mix.weights(), figures(measured, null), parts, null, null, null);
  }

  private boolean isPredictable(Mix mix) {
    return alone.keySet().containsAll(mix.queries());
  }

  private Estimate expected(Mix mix) {
    return Series.joint(inputs(mix), mix::expectedFrom);
  }

  private Estimate deviation(Measured measured) {
    Mix mix = measured.cell().mix();
    return mix.deviation(inputs(mix), measured.steady());
  }

  private List<Series> inputs(Mix mix) {
    return mix.queries().stream().map(alone::get).toList();
  }

  private @Nullable Double bottleneck(Mix mix) {
    Map<String, Bottleneck.Demand> demands = new HashMap<>();
    alone.forEach(
        (query, series) -> {
          Slice total = series.total();
          if (Double.isFinite(total.clientMicros() + total.serverMicros())) {
            demands.put(
                query,
                new Bottleneck.Demand(
                    total.throughput(), total.clientMicros(), total.serverMicros()));
          }
        });
    return demands.keySet().containsAll(mix.queries())
        ? new Bottleneck(demands, sharedProcessors).expected(mix)
        : null;
  }

  private static TargetResults.@Nullable PredictorErrors predictorErrors(
      List<TargetResults.Pair> pairs) {
    if (pairs.isEmpty()) {
      return null;
    }
    DoubleSummaryStatistics formula = new DoubleSummaryStatistics();
    DoubleSummaryStatistics bottleneck = new DoubleSummaryStatistics();
    for (TargetResults.Pair pair : pairs) {
      formula.accept(Math.abs(pair.deviation()));
      if (pair.bottleneckExpected() != null) {
        bottleneck.accept(Math.abs(pair.actual() / pair.bottleneckExpected() - 1));
      }
    }
    boolean known = bottleneck.getCount() > 0;
    return new TargetResults.PredictorErrors(
        formula.getAverage(),
        formula.getMax(),
        known ? bottleneck.getAverage() : null,
        known ? bottleneck.getMax() : null);
  }

  private @Nullable Estimate randomPenalty() {
    if (!target.equals(baseline)) {
      for (StartUpRun run : findings.startUps(target)) {
        for (StartUpRun base : findings.startUps(baseline)) {
          Estimate penalty = run.penaltyOver(base);
          if (penalty != null) {
            return penalty;
          }
        }
      }
    }
    return null;
  }

  private @Nullable Series onBaseline(Cell cell) {
    return all.stream()
        .filter(m -> !target.equals(baseline) && m.cell().target().equals(baseline))
        .filter(m -> m.cell().mix().equals(cell.mix()) && m.cell().rate() == cell.rate())
        .reduce((earlier, later) -> later)
        .map(Measured::steady)
        .orElse(null);
  }

  private List<Measured> own() {
    return all.stream().filter(measured -> measured.cell().target().equals(target)).toList();
  }

  private <T> Map<String, T> ownOf(Map<Subject, T> bySubject) {
    Map<String, T> own = new LinkedHashMap<>();
    bySubject.forEach(
        (subject, value) -> {
          if (subject.target().equals(target)) {
            own.put(subject.mix().label(), value);
          }
        });
    return own;
  }
}
