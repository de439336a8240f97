package dev.cipolla.jmeter.method;

import java.io.Serializable;
import java.util.List;

/** What a thread group asks to have measured. Load machines must agree on it exactly. */
public sealed interface Experiment extends Serializable
    permits ClosedExperiment, OpenExperiment, StartUpExperiment {
  String name();

  /** The databases to compare; the first is the baseline. */
  List<String> targets();

  /** The settings in words, for the report. */
  String describe();

  void run(LoadGenerator generator, Findings findings);
}
