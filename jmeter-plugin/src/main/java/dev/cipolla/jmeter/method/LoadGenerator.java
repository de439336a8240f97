package dev.cipolla.jmeter.method;

/**
 * Applies load and measures it: JMeter threads on one or more machines, or a simulation in tests.
 */
public interface LoadGenerator {
  /**
   * Applies the load, and returns when every request has finished, so that no backlog reaches the
   * next one.
   *
   * @throws java.util.concurrent.CancellationException if the run was stopped
   */
  Slice run(Load load);

  /** Called between the rounds of a phase that is settling, while nothing is measured. */
  default void rest() {}

  /** The clock that time limits go by. */
  long nanoTime();

  /** Returns to a clean state after a failure, with new connections. */
  void reset();
}
