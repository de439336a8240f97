package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.results.Gate;
import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.results.Run;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.jmeter.samplers.SampleEvent;
import org.apache.jmeter.samplers.SampleResult;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The listener's state for one test. It is static because JMeter makes one listener for each remote
 * engine, and they must act as one.
 */
public final class Evaluation {
  private static final Logger LOG = LoggerFactory.getLogger(Evaluation.class);
  private static volatile @Nullable Evaluation latest;

  private final Run run;
  private final Coordinator coordinator;
  private final SampleCollector collector = new SampleCollector();
  private final Consumer<Run> onEnd;
  private final int machines;
  private final double warmUpSeconds;
  private final Set<String> hosts = new HashSet<>();
  private final Set<String> running = new HashSet<>();
  private final Set<ExperimentMessage> accepted =
      Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<String> coordinatedGroups = ConcurrentHashMap.newKeySet();
  private volatile boolean ended;

  Evaluation(Run run, int machines, double warmUpSeconds, Consumer<Run> onEnd) {
    this.run = run;
    this.machines = machines;
    this.warmUpSeconds = warmUpSeconds;
    this.onEnd = onEnd;
    this.coordinator = new Coordinator(run, machines);
  }

  /** The results so far of the running or last test, for the GUI. */
  public static Optional<Results> liveResults() {
    return Optional.ofNullable(latest).map(Evaluation::snapshot);
  }

  /** Forgets a finished test. */
  public static synchronized void clear() {
    if (latest != null && latest.ended) {
      latest = null;
    }
  }

  /** Joins the running evaluation, or begins one. */
  static synchronized Evaluation join(String host, Supplier<Evaluation> fresh) {
    Evaluation evaluation = latest == null || latest.ended ? fresh.get() : latest;
    latest = evaluation;
    evaluation.running.add(host);
    if (evaluation.hosts.add(host) && evaluation.hosts.size() > evaluation.machines) {
      evaluation.tooManyMachines();
    }
    return evaluation;
  }

  /** Fails the running test for a mistake that no sample would show. */
  static void reportMistake(UsageException mistake) {
    Evaluation evaluation = latest;
    if (evaluation == null || evaluation.ended) {
      LOG.error(mistake.getMessage());
    } else {
      evaluation.fail(RunFailure.describe(mistake));
    }
  }

  void leave(String host) {
    synchronized (Evaluation.class) {
      if (!running.remove(host) || !running.isEmpty()) {
        return;
      }
      collector.report(run.findings(), warmUpSeconds);
      ended = true;
    }
    onEnd.accept(run);
  }

  void accept(ExperimentMessage message, String group) {
    coordinatedGroups.add(group);
    synchronized (accepted) {
      // With two listeners in a plan, each gets the same message.
      if (!accepted.add(message)) {
        return;
      }
    }
    coordinator.accept(message);
  }

  void watch(SampleEvent event) {
    SampleResult result = event.getResult();
    // A Cipolla thread group counts its samples itself, also those of an HTTP Request.
    if (result instanceof QueryResult query
        ? !query.coordinated()
        : !coordinatedGroups.contains(event.getThreadGroup())) {
      collector.add(event.getThreadGroup(), result);
    }
  }

  void fail(String reason) {
    coordinator.fail(reason);
  }

  private void tooManyMachines() {
    fail(
        "More load machines are running than the listener expects ("
            + machines
            + "). Give their number with -Jcipolla.engines=N, so that they start in step");
  }

  private Results snapshot() {
    if (ended || collector.isEmpty()) {
      return run.results();
    }
    Run interim = new Run("", Gate.DEFAULT, message -> {}, results -> {});
    collector.report(interim.findings(), warmUpSeconds);
    return interim.results().withoutFailures();
  }
}
