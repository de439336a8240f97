package dev.cipolla.jmeter.results;

import dev.cipolla.jmeter.method.Findings;
import dev.cipolla.jmeter.method.Phase;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One run from start to end: its findings, and the facts that a reader needs beside them. */
public final class Run {
  private final Instant started = Instant.now();
  private final Findings findings;
  private final Gate gate;
  private final Map<String, String> machine = Environment.describe();
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Map<String, Results.QueryText> queries = new LinkedHashMap<>();
  private final Map<String, TargetResults.SetUp> setUps = new HashMap<>();
  private final Map<String, Map<String, TargetResults.Placement>> placements = new HashMap<>();
  private final Set<String> sharingProcessors = new HashSet<>();
  private final String title;
  private @Nullable Instant ended;

  /**
   * Starts a run.
   *
   * @param save given the results so far whenever a phase has finished
   */
  public Run(String title, Gate gate, Consumer<String> progress, Consumer<Results> save) {
    this.title = title;
    this.gate = gate;
    this.findings =
        new Findings(
            new Findings.Observer() {
              @Override
              public void progress(String message) {
                progress.accept(message);
              }

              @Override
              public void phaseFinished() {
                save.accept(results());
              }
            });
  }

  public Findings findings() {
    return findings;
  }

  public synchronized void noteMachine(String name, String value) {
    machine.put(name, value);
  }

  public synchronized void noteSetting(String name, String value) {
    settings.put(name, value);
  }

  public synchronized void noteQueries(Map<String, Results.QueryText> texts) {
    texts.forEach(queries::putIfAbsent);
  }

  public synchronized void noteSetUp(String target, TargetResults.SetUp setUp) {
    setUps.put(target, setUp);
  }

  public synchronized void notePlacement(
      String target, String query, TargetResults.Placement placement) {
    placements.computeIfAbsent(target, name -> new LinkedHashMap<>()).put(query, placement);
  }

  /** Notes that a target's server competes with the load generator for processors. */
  public synchronized void noteSharedProcessors(String target) {
    sharingProcessors.add(target);
  }

  /** Ends the run and returns its results. A run that measured nothing has failed. */
  public synchronized Results finish() {
    boolean empty =
        findings.measured().isEmpty()
            && findings.targets().stream().allMatch(t -> findings.startUps(t).isEmpty());
    if (empty && findings.failures().isEmpty()) {
      findings.fail("Nothing was measured: there were no samples, or too few");
    }
    ended = Instant.now();
    return results();
  }

  /** The results so far. */
  public synchronized Results results() {
    Map<String, TargetResults> targets = new LinkedHashMap<>();
    for (String target : findings.targets()) {
      Analysis analysis = new Analysis(findings, target, sharingProcessors.contains(target));
      targets.put(
          target,
          analysis.results(
              setUps.get(target), new LinkedHashMap<>(placements.getOrDefault(target, Map.of()))));
    }
    List<Phase> phases = findings.phases();
    Results results =
        new Results(
            Results.VERSION,
            title,
            started.truncatedTo(ChronoUnit.SECONDS).toString(),
            Duration.between(started, ended == null ? Instant.now() : ended).toMillis() / 1e3,
            ended != null && findings.failures().isEmpty(),
            findings.failures(),
            warnings(phases),
            new LinkedHashMap<>(machine),
            new LinkedHashMap<>(settings),
            new LinkedHashMap<>(queries),
            phases.stream().map(Run::summary).toList(),
            targets,
            List.of());
    return results.withChecks(gate.check(results));
  }

  private List<String> warnings(List<Phase> phases) {
    List<String> warnings = new ArrayList<>(findings.warnings());
    String unsettled = names(phases, Phase.State.NEVER_SETTLED);
    if (!unsettled.isEmpty()) {
      warnings.add(
          "Never settled, with the speed still changing at the time limit: "
              + unsettled
              + ". Allow more time, or use a quieter machine.");
    }
    String unfinished = names(phases, Phase.State.UNFINISHED);
    if (!unfinished.isEmpty() && ended != null) {
      warnings.add("Not finished, so its figures are provisional: " + unfinished + ".");
    }
    List<String> rising =
        findings.curves().entrySet().stream()
            .filter(c -> !c.getValue().saturated())
            .map(c -> c.getKey().toString())
            .toList();
    if (!rising.isEmpty() && ended != null) {
      warnings.add(
          "Throughput was still rising at the most threads allowed, so the knee may lie further on: "
              + String.join(", ", rising)
              + ".");
    }
    return warnings;
  }

  private static String names(List<Phase> phases, Phase.State state) {
    return phases.stream()
        .filter(phase -> phase.state() == state)
        .map(Phase::name)
        .collect(Collectors.joining(", "));
  }

  private static Results.PhaseSummary summary(Phase phase) {
    Map<String, List<Double>> speed = new LinkedHashMap<>();
    Phase.speeds(phase.slices())
        .forEach(
            (target, logs) -> {
              double steady =
                  Arrays.stream(logs)
                      .skip(phase.startUpRounds())
                      .average()
                      .orElse(logs[logs.length - 1]);
              speed.put(
                  target, Arrays.stream(logs).mapToObj(log -> Math.exp(log - steady)).toList());
            });
    return new Results.PhaseSummary(
        phase.name(),
        phase.state(),
        phase.rounds(),
        phase.startUpRounds(),
        phase.seconds(phase.rounds()),
        phase.seconds(phase.startUpRounds()),
        phase.restarts(),
        speed);
  }
}
