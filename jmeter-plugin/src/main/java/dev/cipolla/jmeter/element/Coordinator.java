package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.Experiment;
import dev.cipolla.jmeter.method.Findings;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.StartUpExperiment;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.results.Run;
import dev.cipolla.jmeter.workload.AnswerCheck;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the experiments in the listener's JVM. It waits until every load machine has sent its
 * message for a thread group, and then drives them all.
 *
 * <p>Each message arrives on a thread of its own, which blocks until the experiment is over. Two
 * experiments must never run at once, since each would slow the other.
 */
final class Coordinator {
  private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);
  private static final Duration MACHINE_TIMEOUT = Duration.ofMinutes(2);

  private final Run run;
  private final int machines;
  private final Map<String, PendingExperiment> pendingByName = new HashMap<>();
  private final Object oneAtATime = new Object();
  private final CompletableFuture<String> failed = new CompletableFuture<>();

  private record PendingExperiment(
      List<ExperimentMessage.Work> messages,
      CompletableFuture<String> complete,
      CompletableFuture<String> done) {}

  Coordinator(Run run, int machines) {
    this.run = run;
    this.machines = machines;
  }

  /** Returns when the message's experiment is over. After a failure no further one starts. */
  void accept(ExperimentMessage message) {
    try {
      ExperimentMessage.Work work = message.work();
      String name = work.experiment().name();
      PendingExperiment pending;
      boolean last;
      synchronized (pendingByName) {
        pending =
            pendingByName.computeIfAbsent(
                name,
                key ->
                    new PendingExperiment(
                        new ArrayList<>(), new CompletableFuture<>(), new CompletableFuture<>()));
        pending.messages().add(work);
        last = pending.messages().size() == machines;
        if (last) {
          pendingByName.remove(name);
          pending.complete().complete(name);
        }
      }
      if (last) {
        runForAll(pending);
      } else {
        awaitOthers(pending, name);
      }
    } catch (UsageException | RunFailure e) {
      fail(RunFailure.describe(e));
    } catch (CancellationException e) {
      fail(failed.getNow("The run was stopped before its end"));
    } catch (RuntimeException e) {
      LOG.error("The experiment failed", e);
      fail("Unexpected failure: " + RunFailure.redact(e.toString()));
    }
  }

  void fail(String reason) {
    LOG.error(reason);
    run.findings().fail(reason);
    failed.complete(reason);
  }

  private void awaitOthers(PendingExperiment pending, String name) {
    CompletableFuture.anyOf(pending.complete(), failed)
        .completeOnTimeout(name, MACHINE_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
        .join();
    if (pending.complete().isDone()) {
      pending.done().join();
    } else if (!failed.isDone()) {
      throw new RunFailure(
          "Fewer than the " + machines + " load machines of cipolla.engines came to " + name);
    }
  }

  private void runForAll(PendingExperiment pending) {
    List<ExperimentMessage.Work> messages = pending.messages();
    Experiment experiment = messages.get(0).experiment();
    try (DistributedLoadGenerator generator =
        new DistributedLoadGenerator(
            messages.stream().map(ExperimentMessage.Work::machine).toList(), failed::isDone)) {
      if (messages.stream().anyMatch(message -> !message.experiment().equals(experiment))) {
        throw new RunFailure(
            "The load machines have different settings for "
                + experiment.name()
                + "; pass properties with -G, which reaches them all");
      }
      synchronized (oneAtATime) {
        if (!failed.isDone()) {
          runExperiment(experiment, messages.get(0).compareAnswers(), generator);
        }
      }
    } finally {
      pending.done().complete(experiment.name());
    }
  }

  private void runExperiment(
      Experiment experiment, boolean compareAnswers, DistributedLoadGenerator generator) {
    Findings findings = run.findings();
    findings.addTargets(experiment.targets());
    findings.progress(experiment.name() + ": connecting and sampling parameters");
    LoadMachine.Description description = generator.open();
    run.noteQueries(description.queries());
    description.sharingProcessors().forEach(run::noteSharedProcessors);
    if (!description.products().isEmpty()) {
      run.noteMachine(
          "Database", String.join("; ", new LinkedHashSet<>(description.products().values())));
    }
    if (machines > 1) {
      run.noteMachine("Load machines", Integer.toString(machines));
    }
    run.noteSetting(experiment.name(), experiment.describe());
    run.noteUrls(description.urls());
    // Whatever ran before the first requests would warm them up.
    if (!(experiment instanceof StartUpExperiment)) {
      generator.countRows().forEach(run::noteRows);
    }
    if (compareAnswers && !run.compared().containsAll(description.queries().keySet())) {
      findings.progress(
          experiment.name()
              + ": comparing the answers of "
              + String.join(", ", experiment.targets()));
      Map<String, AnswerCheck.Verdict> verdicts = generator.verify(run.compared());
      verdicts.forEach(run::noteVerdict);
      for (AnswerCheck.Verdict verdict : verdicts.values()) {
        if (verdict.difference() != null) {
          throw new RunFailure(verdict.difference());
        }
      }
    }
    experiment.without(run.refused()).ifPresent(rest -> rest.run(generator, findings));
    generator.checkInvariants().forEach(run::noteInvariants);
  }
}
