package dev.cipolla.studies.order;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.studies.Request;
import dev.cipolla.studies.StudyContext;
import dev.cipolla.studies.Timed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Requests that go to every target, which take turns at being first. */
final class Script {
  /** The targets that take the values as they are. */
  static final List<String> TARGETS = List.of(StudyContext.PLAIN, StudyContext.CIPOLLA);

  private final List<Request> requests = new ArrayList<>();
  private final List<String> targets = new ArrayList<>(TARGETS);
  private final @Nullable BoldyrevaTables third;

  Script() {
    third = null;
  }

  /** With Boldyreva's tables as a third target. */
  Script(BoldyrevaTables tables) {
    third = tables;
    targets.add(BoldyrevaTables.TARGET);
  }

  void add(String step, Object... values) {
    for (String target : targets) {
      requests.add(
          Request.of(
              target,
              step,
              third != null && target.equals(BoldyrevaTables.TARGET)
                  ? third.encrypt(values)
                  : values));
    }
    Collections.rotate(targets, 1);
  }

  /** Fails if the targets read or change different numbers of rows for any request. */
  List<Timed> play(StudyContext context, String plan) {
    List<Timed> timings = context.play(plan, requests, false);
    for (int i = 0; i < timings.size(); i++) {
      if (timings.get(i).rows() != timings.get(i - i % targets.size()).rows()) {
        throw new RunFailure(
            timings.get(i).step() + " gives different numbers of rows on the targets");
      }
    }
    return timings;
  }
}
