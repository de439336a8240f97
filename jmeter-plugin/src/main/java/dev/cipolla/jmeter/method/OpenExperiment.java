package dev.cipolla.jmeter.method;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Non-adaptive load: requests arrive at a fixed rate, whether or not the server keeps up.
 *
 * @param mixes each is measured on its own
 * @param rate requests per second, or 0 to search for the highest stable rate
 * @param workers the most requests in progress at once
 * @param holdSeconds how long a rate is held without a break
 * @param dropAfterSeconds how late a request may be before it is dropped
 * @param poisson whether requests arrive at random moments, and not evenly
 */
public record OpenExperiment(
    String name,
    List<String> targets,
    List<Mix> mixes,
    double rate,
    int workers,
    double holdSeconds,
    double dropAfterSeconds,
    boolean poisson,
    Timing timing)
    implements Experiment {
  private static final int ROUNDS_PER_TRIAL = 3;

  public OpenExperiment {
    if (!(rate >= 0 && holdSeconds > 0 && dropAfterSeconds > 0)) {
      throw new UsageException(
          name + ": the rate, the hold time and the drop time must be more than 0");
    }
  }

  @Override
  public String describe() {
    return (rate > 0 ? Timing.plain(rate) + " requests/s" : "search for the highest stable rate")
        + (poisson ? ", Poisson arrivals, " : ", ")
        + workers
        + " workers, held for "
        + Timing.plain(holdSeconds)
        + " s at a time; dropped after "
        + Timing.plain(dropAfterSeconds)
        + " s";
  }

  @Override
  public Optional<Experiment> without(Set<String> queries) {
    List<Mix> kept = mixes.stream().flatMap(mix -> mix.without(queries).stream()).toList();
    return kept.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new OpenExperiment(
                name,
                targets,
                kept,
                rate,
                workers,
                holdSeconds,
                dropAfterSeconds,
                poisson,
                timing));
  }

  @Override
  public void run(LoadGenerator generator, Findings findings) {
    List<Subject> subjects = Subject.all(mixes, targets);
    Interleaver open =
        new Interleaver(
            generator,
            findings,
            timing,
            new Interleaver.Arrivals(
                Math.round(holdSeconds * 1e9), Math.round(dropAfterSeconds * 1e9), poisson));
    if (rate > 0) {
      open.measure(name, subjects.stream().map(subject -> cell(subject, rate)).toList());
      return;
    }
    Interleaver closed = new Interleaver(generator, findings, timing);
    List<Cell> unknown =
        subjects.stream().filter(s -> findings.closed(s).isEmpty()).map(s -> cell(s, 0)).toList();
    if (!unknown.isEmpty()) {
      closed.measure(name + ", closed loop", unknown);
    }
    closed.search(
        name,
        subjects.stream().map(s -> cell(s, 0)).toList(),
        true,
        () -> search(subjects, open, findings));
  }

  private void search(List<Subject> subjects, Interleaver open, Findings findings) {
    Map<Subject, RateSearch> searches = new LinkedHashMap<>();
    for (Subject subject : subjects) {
      searches.put(
          subject,
          new RateSearch(findings.closed(subject).orElseThrow().steady().total().throughput()));
    }
    for (int step = 1; !searches.isEmpty(); step++) {
      List<Cell> cells = new ArrayList<>();
      searches.forEach((subject, search) -> cells.add(cell(subject, search.next())));
      open.rounds(
              name + ": looking for the highest stable rate, step " + step, cells, ROUNDS_PER_TRIAL)
          .forEach(
              (cell, slices) -> {
                RateSearch search = Objects.requireNonNull(searches.get(cell.subject()));
                search.add(cell.rate(), slices);
                if (search.isDone()) {
                  findings.record(cell.subject(), search.result());
                }
              });
      searches.values().removeIf(RateSearch::isDone);
    }
  }

  private Cell cell(Subject subject, double perSecond) {
    return new Cell(subject.target(), subject.mix(), workers, perSecond);
  }
}
