package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.report.Progress;
import dev.cipolla.jmeter.report.ResultFolder;
import dev.cipolla.jmeter.report.TextReport;
import dev.cipolla.jmeter.results.Gate;
import dev.cipolla.jmeter.results.Json;
import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.results.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.jmeter.JMeter;
import org.apache.jmeter.engine.util.NoThreadClone;
import org.apache.jmeter.samplers.Remoteable;
import org.apache.jmeter.samplers.SampleEvent;
import org.apache.jmeter.samplers.SampleListener;
import org.apache.jmeter.services.FileServer;
import org.apache.jmeter.testelement.AbstractTestElement;
import org.apache.jmeter.testelement.TestStateListener;
import org.apache.jmeter.visualizers.backend.Backend;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Coordinates the Cipolla thread groups and watches any others, then writes the report and applies
 * the thresholds. Being a {@link Backend} makes a remote run's controller evaluate its functions.
 */
public final class EvaluationListener extends AbstractTestElement
    implements Configured, SampleListener, TestStateListener, NoThreadClone, Remoteable, Backend {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(EvaluationListener.class);
  private static final String LOCAL = "local";

  public static final Setting OUT =
      Setting.of(
          Setting.Kind.FOLDER,
          "out",
          "Output folder",
          "cipolla-results",
          "For report.html, report.md, results.json and junit.xml.");
  static final Setting MIN_SHARE =
      Setting.line("minShare", "Least share", "", "Of the baseline's throughput, such as 0.8.");
  static final Setting MAX_P99 = Setting.line("maxP99", "Highest p99 (ms)", "", "");
  static final Setting MAX_ERRORS =
      Setting.line("maxErrors", "Most errors", "0", "For each query and target.");
  static final Setting SAVED =
      Setting.of(
          Setting.Kind.FILE,
          "baseline",
          "Earlier results.json",
          "",
          "To check for a regression, and to show beside this run.");
  static final Setting MAX_REGRESSION =
      Setting.line(
          "maxRegression", "Largest regression", "0.1", "0.1 fails on a fall of more than 10%.");
  static final Setting EXIT =
      Setting.of(
          Setting.Kind.FLAG,
          "exitCode",
          "Exit code on failure",
          "false",
          "Makes jmeter -n exit with 1, after the .jtl and the dashboard are written.");
  static final Setting MACHINES =
      Setting.line("engines", "Load machines", "1", "How many remote engines take part.");
  static final Setting WARM_UP =
      Setting.line(
          "warmUp",
          "Least warm-up seconds",
          "0",
          "For ordinary thread groups. A longer start-up is found from the data.");

  private transient volatile @Nullable Run sharedRun;
  private transient volatile @Nullable Evaluation evaluation;

  @Override
  public List<Setting> settings() {
    return List.of(
        OUT, MIN_SHARE, MAX_P99, MAX_ERRORS, SAVED, MAX_REGRESSION, EXIT, MACHINES, WARM_UP);
  }

  /** Makes this plan one of several in a run, whose owner writes and judges the results. */
  public void recordInto(Run run) {
    sharedRun = run;
  }

  @Override
  public void testStarted() {
    testStarted(LOCAL);
  }

  @Override
  public void testStarted(String host) {
    Run shared = sharedRun;
    evaluation =
        Evaluation.join(
            host,
            () ->
                shared == null
                    ? begin(!host.equals(LOCAL))
                    : new Evaluation(shared, 1, 0, run -> {}));
  }

  @Override
  public void testEnded() {
    testEnded(LOCAL);
  }

  @Override
  public void testEnded(String host) {
    evaluation().leave(host);
  }

  @Override
  public void sampleStarted(SampleEvent event) {
    if (event.getResult() instanceof ExperimentMessage message) {
      evaluation().accept(message, event.getThreadGroup());
    }
  }

  @Override
  public void sampleOccurred(SampleEvent event) {
    evaluation().watch(event);
  }

  @Override
  public void sampleStopped(SampleEvent event) {}

  private Evaluation evaluation() {
    return Objects.requireNonNull(evaluation);
  }

  private Evaluation begin(boolean remote) {
    ResultFolder folder = new ResultFolder(Path.of(OUT.text(this)));
    String title =
        Objects.requireNonNullElse(FileServer.getFileServer().getScriptName(), getName());
    Progress progress = JMeter.isNonGUI() ? Progress.to(System.out) : new Progress(LOG::info);
    boolean exitCode = !EXIT.text(this).equalsIgnoreCase("false");
    Consumer<Run> onEnd = run -> end(run.finish(), folder, progress, exitCode);
    try {
      PlanProperties.check();
      EXIT.flag(this);
      Results saved =
          SAVED.text(this).isEmpty() ? null : Json.readResults(Path.of(SAVED.text(this)));
      Gate gate =
          new Gate(
              MIN_SHARE.optionalNumber(this),
              MAX_P99.optionalNumber(this),
              MAX_ERRORS.whole(this, 0),
              saved,
              MAX_REGRESSION.number(this));
      folder.create();
      return new Evaluation(
          new Run(title, gate, progress, folder::save),
          remote ? MACHINES.whole(this, 1) : 1,
          WARM_UP.number(this),
          onEnd);
    } catch (UsageException e) {
      Evaluation refused =
          new Evaluation(
              new Run(title, Gate.DEFAULT, progress, results -> {}), Integer.MAX_VALUE, 0, onEnd);
      refused.fail(RunFailure.describe(e));
      return refused;
    }
  }

  private static void end(
      Results results, ResultFolder folder, Progress progress, boolean exitCode) {
    boolean passed = results.passed();
    try {
      progress.print(TextReport.summary(results));
      progress.print("Report: " + folder.publish(results));
    } catch (UsageException e) {
      progress.print(RunFailure.describe(e));
      passed = false;
    }
    if (!passed && exitCode && JMeter.isNonGUI()) {
      // System.exit here would lose the .jtl and the dashboard, which JMeter finishes after this.
      Runtime.getRuntime().addShutdownHook(new Thread(() -> Runtime.getRuntime().halt(1)));
    }
  }
}
