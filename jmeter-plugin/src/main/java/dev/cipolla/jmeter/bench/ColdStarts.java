package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.StartUpExperiment;
import dev.cipolla.jmeter.results.Json;
import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.results.Run;
import dev.cipolla.jmeter.workload.AnswerCheck;
import dev.cipolla.jmeter.workload.Feeds;
import dev.cipolla.jmeter.workload.Session;
import dev.cipolla.jmeter.workload.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Supplier;

/** Runs the start-up plan in a new JVM for each target and order, since only that starts cold. */
final class ColdStarts {
  private static final String MAIN = "dev.cipolla.jmeter.cli.Main";
  private static final List<String> ORDERS =
      List.of(StartUpExperiment.SEQUENTIAL, StartUpExperiment.INTERLEAVED);
  private static final List<String> QUERIES = List.of("Q10F", "Q10R");

  private final ScratchResources scratch;
  private final Map<String, String> targets;
  private final Run run;

  ColdStarts(ScratchResources scratch, Map<String, String> targets, Run run) {
    this.scratch = scratch;
    this.targets = targets;
    this.run = run;
  }

  void measure(Properties properties) throws SQLException {
    compareAnswers();
    Path settings = scratch.store(properties);
    Path out = scratch.folder().resolve("start-up");
    for (String order : ORDERS) {
      for (String target : targets.keySet()) {
        run.findings().progress("First requests in a new JVM: " + order + " on " + target);
        ProcessBuilder jmeter =
            scratch
                .installation()
                .java(
                    List.of(),
                    MAIN,
                    "jmeter",
                    "-n",
                    "-t",
                    scratch.installation().testPlans("start-up.jmx").toString(),
                    "-q",
                    settings.toString(),
                    "-j",
                    scratch.folder().resolve("start-up.log").toString(),
                    "-Jjmeterengine.nongui.port=0",
                    "-Jsummariser.name=",
                    "-Jcipolla.targets=" + target,
                    "-Jcipolla.orders=" + order,
                    "-Jcipolla.out=" + out);
        int code =
            scratch
                .interruption()
                .run(
                    jmeter
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .redirectErrorStream(true));
        Results results = Files.exists(out) ? Json.readResults(out) : null;
        if (code != 0 || results == null || !results.targets().containsKey(target)) {
          throw new RunFailure(
              "The start-up plan failed on "
                  + target
                  + ": "
                  + (results == null
                      ? "exit code " + code
                      : String.join("; ", results.problems())));
        }
        run.noteQueries(results.queries());
        Objects.requireNonNull(results.targets().get(target))
            .startUp()
            .forEach(first -> run.findings().record(target, first));
      }
    }
  }

  /** Over HTTP it is the application that starts anew, while the load stays warm. */
  void measureApplications(
      PlanRunner runner, Supplier<Plan> plan, Properties properties, Path workload)
      throws SQLException {
    compareAnswers();
    for (String order : ORDERS) {
      for (String target : targets.keySet()) {
        try (ApplicationProcess cold = scratch.serve(target, targets, workload)) {
          Properties own = (Properties) properties.clone();
          own.putAll(cold.planProperties(target));
          own.putAll(Map.of("cipolla.targets", target, "cipolla.orders", order));
          if (!runner.run(plan.get(), own, run)) {
            return;
          }
        }
      }
    }
  }

  /** Done here, because in the new JVM it would warm up what is to be measured cold. */
  private void compareAnswers() throws SQLException {
    Workload workload = Workload.read(scratch.installation().testPlans("workloads/hr.yaml"));
    Map<String, Session> sessions = new LinkedHashMap<>();
    try {
      for (Map.Entry<String, String> target : targets.entrySet()) {
        sessions.put(target.getKey(), new Session(scratch.connect(target.getValue())));
      }
      for (String name : QUERIES) {
        AnswerCheck.verify(
            new Feeds()
                .open(
                    workload.query(name),
                    () -> scratch.connect(targets.values().iterator().next())),
            sessions);
      }
    } finally {
      for (Session session : sessions.values()) {
        session.close();
      }
    }
  }
}
