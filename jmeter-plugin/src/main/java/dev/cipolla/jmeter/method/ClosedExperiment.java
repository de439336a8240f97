package dev.cipolla.jmeter.method;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Adaptive load: each thread sends its next request when the last one has finished.
 *
 * @param queries each is measured alone, unless an earlier experiment has done so
 * @param pairTargets where every pair of the queries is measured too
 * @param mix if given, measured on every target
 * @param threads the thread count, or with {@code findKnee} the most that are tried
 */
public record ClosedExperiment(
    String name,
    List<String> targets,
    List<String> queries,
    List<String> pairTargets,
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
    for (String target : pairTargets) {
      for (int i = 0; i < queries.size(); i++) {
        for (String b : queries.subList(i + 1, queries.size())) {
          String a = queries.get(i);
          int most = Math.max(threadsFor(Mix.of(a), findings), threadsFor(Mix.of(b), findings));
          cells.add(Cell.closed(target, Mix.of(a, b), most));
        }
      }
    }
    if (!cells.isEmpty()) {
      interleaver.measure(name, cells);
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
