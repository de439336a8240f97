package dev.cipolla.jmeter.results;

import dev.cipolla.jmeter.method.Findings;
import dev.cipolla.jmeter.method.Phase;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.workload.AnswerCheck;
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
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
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
  private final Map<String, TargetNotes> notes = new HashMap<>();
  private final Set<String> compared = new HashSet<>();
  private final String title;
  private @Nullable Instant ended;
  private @Nullable Results earlier;
  private @Nullable Map<String, Map<String, Figures>> overJdbc;

  /**
   * Starts a run.
   *
   * @param save given the results so far whenever a phase has finished
   */
  public Run(String title, Gate gate, Consumer<String> progress, Consumer<Results> save) {
    this.title = title;
    this.gate = gate;
    this.earlier = gate.saved();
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
    notes(target).setUp = setUp;
  }

  public synchronized void notePlacement(
      String target, String query, TargetResults.Placement placement) {
    notes(target).placements.put(query, placement);
  }

  /** Notes that a target's server competes with the load generator for processors. */
  public synchronized void noteSharedProcessors(String target) {
    notes(target).sharesProcessors = true;
  }

  /** Has the report show another run beside this one. */
  public synchronized void compareWith(Results other) {
    earlier = other;
  }

  /** Has the report show the same queries over JDBC beside these, and what went amiss there. */
  public synchronized void noteOverJdbc(Results direct) {
    overJdbc = direct.closedLoops();
    direct.failures().forEach(failure -> findings.fail("Over JDBC: " + failure));
    if (!direct.settled()) {
      findings.warn("Over JDBC, not every phase settled.");
    }
    direct
        .targets()
        .forEach(
            (name, target) ->
                target
                    .errors()
                    .forEach(
                        (query, errors) ->
                            findings.warn(
                                "Over JDBC, "
                                    + query
                                    + " failed "
                                    + errors.count()
                                    + " times on "
                                    + name
                                    + ": "
                                    + errors.first())));
  }

  /** Notes the targets' URLs, and remarks on what may be a slip. */
  public synchronized void noteUrls(Map<String, String> urls) {
    Map<String, String> byDatabase = new HashMap<>();
    urls.forEach(
        (target, url) -> {
          notes(target).url = RunFailure.redact(url);
          String other =
              byDatabase.putIfAbsent(
                  url.replaceFirst("[?;].*", "").replace("//localhost", "//127.0.0.1"), target);
          if (other != null && !url.contains("databaseName=")) {
            findings.warn(
                other
                    + " and "
                    + target
                    + " name the same database, so their shares show only noise and what their options do.");
          } else if (target.matches("encrypted|homomorphic")
              && url.contains("jdbc:")
              && !url.contains(":cipolla:")) {
            findings.warn(
                "The URL of "
                    + target
                    + " does not start with jdbc:cipolla:, so Cipolla encrypts nothing there.");
          }
        });
  }

  public synchronized void notePolicy(String target, String policy) {
    notes(target).policy = policy;
  }

  /** The first count of a table is kept, since later ones include what the load wrote. */
  public synchronized void noteRows(String target, Map<String, Long> rows) {
    rows.forEach(notes(target).rows::putIfAbsent);
  }

  public synchronized void notePlan(String target, String statement, TargetResults.Placement plan) {
    notes(target).plans.put(statement, plan);
  }

  /** Notes how many rows break each invariant. One that was ever broken stays so. */
  public synchronized void noteInvariants(String target, Map<String, Long> broken) {
    broken.forEach((name, rows) -> notes(target).invariants.merge(name, rows, Math::max));
  }

  /** Notes how the targets' answers compared. A different answer fails the run. */
  public synchronized void noteVerdict(String query, AnswerCheck.Verdict verdict) {
    compared.add(query);
    verdict.remarks().forEach(findings::warn);
    noteTraffic(query, verdict);
    verdict
        .errors()
        .forEach(
            (target, error) -> {
              notes(target).refused.put(query, error);
              findings.progress(query + " fails on " + target + ", and is left out: " + error);
            });
    if (verdict.difference() != null) {
      findings.fail(verdict.difference());
    } else if (verdict.errors().isEmpty() && !verdict.touched()) {
      findings.warn(query + " read and changed no rows when its answers were compared.");
    }
  }

  /** Notes only the rows that the driver moved while the answers were compared. */
  public synchronized void noteTraffic(String query, AnswerCheck.Verdict verdict) {
    verdict.traffic().forEach((target, moved) -> notes(target).traffic.put(query, moved));
  }

  /** The queries whose answers were compared. After any load, the targets' data may differ. */
  public synchronized Set<String> compared() {
    return Set.copyOf(compared);
  }

  /** The queries that fail on some target, and so are measured on none. */
  public synchronized Set<String> refused() {
    return notes.values().stream()
        .flatMap(target -> target.refused.keySet().stream())
        .collect(Collectors.toSet());
  }

  private TargetNotes notes(String target) {
    return notes.computeIfAbsent(target, name -> new TargetNotes());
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
    Set<String> onlyInMix = new HashSet<>(queries.keySet());
    onlyInMix.removeIf(query -> !Objects.requireNonNull(queries.get(query)).onlyInMix());
    for (String target : findings.targets()) {
      Analysis analysis = new Analysis(findings, target, notes(target).sharesProcessors);
      targets.put(target, analysis.results(notes(target), onlyInMix));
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
            List.of(),
            null,
            overJdbc);
    return results.withChecks(gate.check(results)).beside(earlier);
  }

  private List<String> warnings(List<Phase> phases) {
    List<String> warnings = new ArrayList<>(findings.warnings());
    if (!refused().isEmpty()) {
      warnings.add(
          "Left out of every figure, and of the mix: "
              + String.join(", ", new TreeSet<>(refused()))
              + ".");
    }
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
        speed,
        phase.throughputs(),
        phase.times());
  }
}
