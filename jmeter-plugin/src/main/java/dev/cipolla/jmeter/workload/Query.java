package dev.cipolla.jmeter.workload;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A named statement or transaction of a workload.
 *
 * @param group queries of one group are measured together
 * @param alone false if it is measured only within the mix
 * @param before run for each request ahead of time, untimed, such as inserting a row to delete
 * @param after run for each request afterwards, untimed, to leave the data as it was
 * @param check shows a write's effect, for comparing the targets
 */
public record Query(
    String name,
    String about,
    String group,
    double weight,
    boolean alone,
    Script script,
    @Nullable Script before,
    @Nullable Script after,
    @Nullable Script check,
    Comparison comparison,
    Think think,
    @Nullable Thresholds thresholds,
    Map<String, Source> sources) {
  static final String DEFAULT_GROUP = "queries";

  /**
   * What must be the same on all targets.
   *
   * @param ordered whether the order of the rows must
   * @param ignored the columns that need not, in lower case
   */
  public record Comparison(boolean enabled, boolean ordered, Set<String> ignored) {}

  /**
   * The seconds that a closed loop's thread waits after a request.
   *
   * @param exponential whether they are drawn from an exponential distribution, and not evenly
   */
  public record Think(double least, double most, boolean exponential) {
    static final Think NONE = new Think(0, 0, false);

    public double meanSeconds() {
      return (least + most) / 2;
    }

    public long nanos(SplittableRandom random) {
      if (most == 0) {
        return 0;
      }
      // TPC-C cuts the tail at ten times the mean too.
      double seconds =
          exponential
              ? most * Math.min(10, random.nextExponential())
              : least + (most - least) * random.nextDouble();
      return Math.round(seconds * 1e9);
    }
  }

  /** A query's own thresholds, which take the place of the run's. */
  public record Thresholds(
      @Nullable Double minShare, @Nullable Double maxP99, @Nullable Long maxErrors)
      implements Serializable {}

  /** A query with nothing around it. */
  public static Query of(String name, Script script, boolean ordered, Map<String, Source> sources) {
    return new Query(
        name,
        "",
        DEFAULT_GROUP,
        1,
        true,
        script,
        null,
        null,
        null,
        new Comparison(true, ordered, Set.of()),
        Think.NONE,
        null,
        sources);
  }

  /** The statement, or a transaction's first. */
  public NamedSql sql() {
    return script.statements().get(0);
  }

  /** The keywords and names of its timed statements, in lower case. */
  public Set<String> words() {
    return script.statements().stream()
        .flatMap(sql -> sql.words().stream())
        .collect(Collectors.toSet());
  }

  /** Whether it changes data, and nothing takes the change back. */
  boolean leavesChanges() {
    return after == null && !script.onlyReads();
  }

  /** Every use of a parameter, in the steps and in text sources. */
  List<Reference> references() {
    List<Reference> all = new ArrayList<>();
    Stream.of(script, before, after, check)
        .filter(Objects::nonNull)
        .flatMap(each -> Step.flatten(each.steps()))
        .forEach(step -> all.addAll(step.references()));
    for (Reference direct : List.copyOf(all)) {
      if (sources.get(direct.source()) instanceof Source.Text text) {
        all.addAll(text.references());
      }
    }
    return all;
  }

  public Query named(String other) {
    return with(other, sources);
  }

  Query with(String otherName, Map<String, Source> otherSources) {
    return new Query(
        otherName,
        about,
        group,
        weight,
        alone,
        script,
        before,
        after,
        check,
        comparison,
        think,
        thresholds,
        otherSources);
  }
}
