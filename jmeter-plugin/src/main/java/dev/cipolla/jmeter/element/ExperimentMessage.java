package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.Experiment;
import dev.cipolla.jmeter.method.RunFailure;
import java.io.Serializable;
import org.apache.jmeter.samplers.SampleResult;
import org.jspecify.annotations.Nullable;

/**
 * A thread group's message to the listener: an experiment and a machine to run it on, or why there
 * is none. It travels as a started sample, the one call that JMeter's remote mode passes to the
 * controller at once and waits for.
 */
final class ExperimentMessage extends SampleResult {
  private static final long serialVersionUID = 1;

  private final @Nullable Work work;
  private final String problem;

  /**
   * An experiment that is ready to run.
   *
   * @param machine the worker pool itself, or in remote mode a stub of it
   */
  record Work(Experiment experiment, boolean compareAnswers, LoadMachine machine)
      implements Serializable {}

  ExperimentMessage(Work work) {
    this.work = work;
    this.problem = "";
  }

  ExperimentMessage(String problem) {
    this.work = null;
    this.problem = problem;
  }

  Work work() {
    if (work == null) {
      throw new RunFailure(problem);
    }
    return work;
  }
}
