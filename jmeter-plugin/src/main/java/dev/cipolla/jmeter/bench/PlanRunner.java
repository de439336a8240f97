package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.element.EvaluationListener;
import dev.cipolla.jmeter.element.Trees;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.results.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Properties;
import org.apache.jmeter.JMeter;
import org.apache.jmeter.engine.StandardJMeterEngine;
import org.apache.jmeter.save.SaveService;
import org.apache.jmeter.services.FileServer;
import org.apache.jmeter.threads.AbstractThreadGroup;
import org.apache.jmeter.util.JMeterUtils;

/** Runs plans one after another in this JVM, so that they share its warm state. */
public final class PlanRunner {
  /** Held, because a logger that nobody holds forgets its level. */
  private static final java.util.logging.Logger PREFERENCES =
      java.util.logging.Logger.getLogger("java.util.prefs");

  private static final java.util.logging.Logger DRIVER =
      java.util.logging.Logger.getLogger("dev.cipolla");

  private final Interruption interruption;

  /**
   * Starts JMeter.
   *
   * @param log where JMeter writes its log
   */
  public PlanRunner(Installation installation, Interruption interruption, Path log) {
    quietPreferences();
    this.interruption = interruption;
    Path home = installation.jmeterHome();
    logTo(log);
    System.setProperty("java.awt.headless", "true");
    System.setProperty("JMeter.NonGui", "true");
    JMeterUtils.setJMeterHome(home.toString());
    JMeterUtils.loadJMeterProperties(home.resolve("bin/jmeter.properties").toString());
    JMeterUtils.initLocale();
  }

  /** Must come before anything logs, and reading a workload with formulas does. */
  public static void logTo(Path log) {
    // The report says which statements fetch too much.
    DRIVER.setLevel(java.util.logging.Level.SEVERE);
    System.setProperty("jmeter.logfile", log.toString());
    System.setProperty("log4j.configurationFile", "classpath:dev/cipolla/jmeter/bench/log4j2.xml");
  }

  /** For a process that runs no plan, and tells of its errors itself. */
  public static void logNothing() {
    DRIVER.setLevel(java.util.logging.Level.SEVERE);
    System.setProperty("log4j2.level", "OFF");
  }

  /** JMeter opens Java's preferences, which announce that they have made their folder. */
  public static void quietPreferences() {
    PREFERENCES.setLevel(java.util.logging.Level.SEVERE);
  }

  public Plan load(Path file) {
    try {
      return new Plan(file, JMeter.convertSubTree(SaveService.loadTree(file.toFile()), false));
    } catch (IOException | IllegalArgumentException e) {
      throw new RunFailure("Cannot load the plan " + file, e);
    }
  }

  /**
   * Runs a plan with the given JMeter properties, and adds what it measures to the run.
   *
   * @return false if the run has failed
   */
  public boolean run(Plan plan, Properties properties, Run run) {
    if (Trees.find(plan.tree(), AbstractThreadGroup.class).isEmpty()) {
      return true;
    }
    Trees.find(plan.tree(), EvaluationListener.class).forEach(listener -> listener.recordInto(run));
    FileServer.getFileServer().setBaseForScript(plan.file().toFile());
    JMeterUtils.getJMeterProperties().putAll(properties);
    StandardJMeterEngine engine = new StandardJMeterEngine();
    engine.configure(plan.tree());
    try {
      return interruption.during(
          () -> engine.stopTest(false),
          () -> {
            engine.run();
            return run.findings().failures().isEmpty();
          });
    } finally {
      JMeterUtils.getJMeterProperties().keySet().removeAll(properties.keySet());
    }
  }
}
