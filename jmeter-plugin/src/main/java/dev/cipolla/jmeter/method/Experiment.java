package dev.cipolla.jmeter.method;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a thread group asks to have measured. Load machines must agree on it exactly. */
public sealed interface Experiment extends Serializable
    permits ClosedExperiment, OpenExperiment, StartUpExperiment {
  String name();

  /** The databases to compare; the first is the baseline. */
  List<String> targets();

  /** The settings in words, for the report. */
  String describe();

  /** The same without these queries; empty if that leaves nothing to measure. */
  Optional<Experiment> without(Set<String> queries);

  void run(LoadGenerator generator, Findings findings);
}
