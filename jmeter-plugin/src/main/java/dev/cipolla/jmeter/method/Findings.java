package dev.cipolla.jmeter.method;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Everything measured so far in one run. Safe to read while experiments add to it. */
public final class Findings {
  private final Set<String> targets = new LinkedHashSet<>();
  private final Map<String, Phase> phases = new LinkedHashMap<>();
  private final Map<String, List<Measured>> measured = new LinkedHashMap<>();
  private final Map<Subject, Curve> curves = new LinkedHashMap<>();
  private final Map<Subject, StableRate> rates = new LinkedHashMap<>();
  private final Map<String, List<StartUpRun>> startUps = new LinkedHashMap<>();
  private final Map<Subject, LatencyStats> errors = new LinkedHashMap<>();
  private final Set<String> failures = new LinkedHashSet<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final Set<Mix> mixes = new HashSet<>();
  private final Observer observer;

  /** Is told of a run's progress. Called between slices, never during one. */
  public interface Observer {
    void progress(String message);

    void phaseFinished();
  }

  public Findings(Observer observer) {
    this.observer = observer;
  }

  /** Names the targets. The first one of the run is its baseline. */
  public synchronized void addTargets(Collection<String> names) {
    targets.addAll(names);
  }

  /** Marks a mix as one that was asked for as such, even if it has the form of a pair. */
  public synchronized void addMix(Mix mix) {
    mixes.add(mix);
  }

  public synchronized boolean isMix(Mix mix) {
    return mixes.contains(mix);
  }

  /** Adds a phase, or replaces its earlier, unfinished form. */
  public void record(Phase phase) {
    synchronized (this) {
      String key = keyFor(phase);
      phases.put(key, phase);
      measured.put(key, phase.rounds() - phase.startUpRounds() >= 2 ? phase.measured() : List.of());
    }
    if (phase.state() != Phase.State.UNFINISHED) {
      observer.phaseFinished();
    }
  }

  public synchronized void record(String target, StartUpRun run) {
    startUps.computeIfAbsent(target, name -> new ArrayList<>()).add(run);
  }

  synchronized void record(Subject subject, Curve curve) {
    curves.put(subject, curve);
  }

  synchronized void record(Subject subject, StableRate rate) {
    rates.put(subject, rate);
  }

  /** Keeps a phase for its transient alone; it gives no figures. */
  synchronized void recordWarmUp(Phase phase) {
    phases.put(keyFor(phase), phase);
  }

  /** Counts every error, also those of start-up, searches and abandoned rounds. */
  public synchronized void countErrors(String target, Slice slice) {
    slice
        .statsByQuery()
        .forEach(
            (query, stats) -> {
              if (stats.errors() > 0) {
                errors
                    .computeIfAbsent(Subject.of(target, query), subject -> new LatencyStats())
                    .add(stats);
              }
            });
  }

  public synchronized void fail(String reason) {
    failures.add(reason);
  }

  public synchronized void warn(String warning) {
    warnings.add(warning);
  }

  public void progress(String message) {
    observer.progress(message);
  }

  /** The latest closed-loop measurement of a subject. */
  public Optional<Measured> closed(Subject subject) {
    return measured().stream()
        .filter(m -> !m.cell().isOpen() && m.cell().subject().equals(subject))
        .reduce((earlier, later) -> later);
  }

  public synchronized Optional<Curve> curve(Subject subject) {
    return Optional.ofNullable(curves.get(subject));
  }

  public synchronized List<Measured> measured() {
    return measured.values().stream().flatMap(List::stream).toList();
  }

  public synchronized List<String> targets() {
    return List.copyOf(targets);
  }

  public synchronized List<Phase> phases() {
    return List.copyOf(phases.values());
  }

  public synchronized Map<Subject, Curve> curves() {
    return new LinkedHashMap<>(curves);
  }

  public synchronized Map<Subject, StableRate> stableRates() {
    return new LinkedHashMap<>(rates);
  }

  public synchronized List<StartUpRun> startUps(String target) {
    return List.copyOf(startUps.getOrDefault(target, List.of()));
  }

  /** The statistics of the queries that had errors. */
  public synchronized Map<Subject, LatencyStats> errors() {
    return new LinkedHashMap<>(errors);
  }

  public synchronized List<String> failures() {
    return List.copyOf(failures);
  }

  public synchronized List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** Thread groups may share a name, and a finished phase is never replaced. */
  private String keyFor(Phase phase) {
    String key = phase.name();
    for (Phase old = phases.get(key);
        old != null && old.state() != Phase.State.UNFINISHED;
        old = phases.get(key)) {
      key += "'";
    }
    return key;
  }
}
