package dev.cipolla.jmeter.method;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adaptive load: each thread sends its next request when the last one has finished.
 *
 * @param queries each is measured alone, unless an earlier experiment has done so
 * @param pairing which pairs of them are measured too
 * @param mix if given, measured on every target
 * @param threads the thread count, or with {@code findKnee} the most that are tried
 */
public record ClosedExperiment(
    String name,
    List<String> targets,
    List<String> queries,
    Pairing pairing,
    @Nullable Mix mix,
    int threads,
    boolean findKnee,
    Timing timing)
    implements Experiment {
  private static final int ROUNDS_PER_POINT = 5;
  private static final int WARM_UP_THREADS = 4;

  @Override
  public String describe() {
    return (findKnee ? "closed loop at the knee, up to " : "closed loop, ")
        + threads
        + " threads; "
        + timing.describe();
  }

  @Override
  public Optional<Experiment> without(Set<String> left) {
    List<String> kept = queries.stream().filter(query -> !left.contains(query)).toList();
    Mix rest = mix == null ? null : mix.without(left).orElse(null);
    return kept.isEmpty() && rest == null
        ? Optional.empty()
        : Optional.of(
            new ClosedExperiment(name, targets, kept, pairing, rest, threads, findKnee, timing));
  }

  @Override
  public void run(LoadGenerator generator, Findings findings) {
    List<Subject> subjects =
        new ArrayList<>(Subject.all(queries.stream().map(Mix::of).toList(), targets));
    subjects.removeIf(subject -> findings.closed(subject).isPresent());
    if (mix != null && !mix.isSingle()) {
      findings.addMix(mix);
      subjects.addAll(Subject.all(List.of(mix), targets));
    }
    Interleaver interleaver = new Interleaver(generator, findings, timing);
    if (findKnee && !subjects.isEmpty()) {
      List<Cell> warmUp =
          subjects.stream()
              .map(s -> Cell.closed(s.target(), s.mix(), Math.min(threads, WARM_UP_THREADS)))
              .toList();
      interleaver.search(name, warmUp, false, () -> findKnees(subjects, interleaver, findings));
    }
    List<Cell> cells = new ArrayList<>();
    subjects.forEach(
        s -> cells.add(Cell.closed(s.target(), s.mix(), threadsFor(s.mix(), findings))));
    List<Mix> pairs = pairing.targets().isEmpty() ? List.of() : pairing.pairs(queries);
    int possible = queries.size() * (queries.size() - 1) / 2;
    if (!pairs.isEmpty() && pairs.size() < possible) {
      findings.progress(
          name + ": measuring " + pairs.size() + " of the " + possible + " pairs, drawn by weight");
    }
    for (String target : pairing.targets()) {
      for (Mix pair : pairs) {
        int most =
            pair.queries().stream()
                .mapToInt(query -> threadsFor(Mix.of(query), findings))
                .max()
                .orElseThrow();
        cells.add(Cell.closed(target, pair, most));
      }
    }
    if (!cells.isEmpty()) {
      Phase phase = interleaver.measure(name, cells, pairing::isPrecise);
      if (!pairing.isPrecise(phase)) {
        findings.warn(
            String.format(
                Locale.ROOT,
                "%s ran out of time with pair deviations known to ±%.1f%%, and ±%.1f%% was asked for.",
                name,
                100 * pairing.widestMargin(phase),
                100 * pairing.precision()));
      }
    }
  }

  /** The highest knee among the targets, so that all are saturated and compared at equal load. */
  private int threadsFor(Mix measured, Findings findings) {
    if (!findKnee) {
      return threads;
    }
    return targets.stream()
        .flatMap(target -> findings.curve(new Subject(target, measured)).stream())
        .mapToInt(Curve::kneeThreads)
        .max()
        .orElse(threads);
  }

  /** All searches move in step, so that their measurements are interleaved too. */
  private void findKnees(List<Subject> subjects, Interleaver interleaver, Findings findings) {
    Map<Subject, KneeSearch> searches = new LinkedHashMap<>();
    subjects.forEach(subject -> searches.put(subject, new KneeSearch(threads)));
    for (int step = 1; !searches.isEmpty(); step++) {
      List<Cell> cells = new ArrayList<>();
      searches.forEach(
          (s, search) ->
              search.next().forEach(n -> cells.add(Cell.closed(s.target(), s.mix(), n))));
      Map<Subject, Map<Integer, Series>> measured = new HashMap<>();
      interleaver
          .rounds(name + ": looking for the knee, step " + step, cells, ROUNDS_PER_POINT)
          .forEach(
              (cell, slices) ->
                  measured
                      .computeIfAbsent(cell.subject(), s -> new LinkedHashMap<>())
                      .put(cell.threads(), new Series(slices)));
      searches.forEach(
          (subject, search) -> {
            search.add(Objects.requireNonNull(measured.get(subject)));
            findings.record(subject, search.curve());
          });
      searches.values().removeIf(search -> search.next().isEmpty());
    }
  }
}
