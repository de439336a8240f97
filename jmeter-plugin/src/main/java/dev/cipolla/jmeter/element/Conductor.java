package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.Experiment;
import dev.cipolla.jmeter.method.Findings;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.results.Run;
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

/** Gathers the load machines' offers for each thread group, and runs one experiment at a time. */
final class Conductor {
  private static final Logger LOG = LoggerFactory.getLogger(Conductor.class);
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Run run;
  private final int machines;
  private final Map<String, Gathering> gatherings = new HashMap<>();
  private final Object oneAtATime = new Object();
  private final CompletableFuture<String> failed = new CompletableFuture<>();

  private record Gathering(
      List<Offer.Work> offers,
      CompletableFuture<String> complete,
      CompletableFuture<String> done) {}

  Conductor(Run run, int machines) {
    this.run = run;
    this.machines = machines;
  }

  /** Returns when the offer's experiment is over. After a failure no further one starts. */
  void accept(Offer offer) {
    try {
      Offer.Work work = offer.work();
      String name = work.experiment().name();
      Gathering gathering;
      boolean last;
      synchronized (gatherings) {
        gathering =
            gatherings.computeIfAbsent(
                name,
                key ->
                    new Gathering(
                        new ArrayList<>(), new CompletableFuture<>(), new CompletableFuture<>()));
        gathering.offers().add(work);
        last = gathering.offers().size() == machines;
        if (last) {
          gatherings.remove(name);
          gathering.complete().complete(name);
        }
      }
      if (last) {
        lead(gathering);
      } else {
        follow(gathering, name);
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

  private void follow(Gathering gathering, String name) {
    CompletableFuture.anyOf(gathering.complete(), failed)
        .completeOnTimeout(name, PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .join();
    if (gathering.complete().isDone()) {
      gathering.done().join();
    } else if (!failed.isDone()) {
      throw new RunFailure(
          "Fewer than the " + machines + " load machines of cipolla.engines came to " + name);
    }
  }

  private void lead(Gathering gathering) {
    List<Offer.Work> offers = gathering.offers();
    Experiment experiment = offers.get(0).experiment();
    try (Fleet fleet =
        new Fleet(offers.stream().map(Offer.Work::machine).toList(), failed::isDone)) {
      if (offers.stream().anyMatch(offer -> !offer.experiment().equals(experiment))) {
        throw new RunFailure(
            "The load machines have different settings for "
                + experiment.name()
                + "; pass properties with -G, which reaches them all");
      }
      synchronized (oneAtATime) {
        if (!failed.isDone()) {
          conduct(experiment, offers.get(0).compareAnswers(), fleet);
        }
      }
    } finally {
      gathering.done().complete(experiment.name());
    }
  }

  private void conduct(Experiment experiment, boolean compareAnswers, Fleet fleet) {
    Findings findings = run.findings();
    findings.addTargets(experiment.targets());
    findings.progress(experiment.name() + ": connecting and sampling parameters");
    LoadMachine.Description description = fleet.open();
    run.noteQueries(description.queries());
    description.sharingProcessors().forEach(run::noteSharedProcessors);
    run.noteMachine(
        "Database", String.join("; ", new LinkedHashSet<>(description.products().values())));
    if (machines > 1) {
      run.noteMachine("Load machines", Integer.toString(machines));
    }
    run.noteSetting(experiment.name(), experiment.describe());
    if (compareAnswers) {
      findings.progress(
          experiment.name()
              + ": comparing the answers of "
              + String.join(", ", experiment.targets()));
      fleet
          .verify()
          .forEach(
              query ->
                  findings.warn(
                      query + " read and changed no rows when its answers were compared."));
    }
    experiment.run(fleet, findings);
  }
}
