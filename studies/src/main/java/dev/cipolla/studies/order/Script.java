package dev.cipolla.studies.order;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.studies.Request;
import dev.cipolla.studies.StudyContext;
import dev.cipolla.studies.Timed;
import java.util.ArrayList;
import java.util.List;

/** Requests that go to both targets, which take turns at being first. */
final class Script {
  private final List<Request> requests = new ArrayList<>();

  void add(String step, Object... values) {
    List<String> targets =
        requests.size() % 4 == 0
            ? List.of(StudyContext.PLAIN, StudyContext.CIPOLLA)
            : List.of(StudyContext.CIPOLLA, StudyContext.PLAIN);
    targets.forEach(target -> requests.add(Request.of(target, step, values)));
  }

  /** Fails if the targets read or change different numbers of rows for any request. */
  List<Timed> play(StudyContext context, String plan) {
    List<Timed> timings = context.play(plan, requests, false);
    for (int i = 0; i < timings.size(); i += 2) {
      if (timings.get(i).rows() != timings.get(i + 1).rows()) {
        throw new RunFailure(
            timings.get(i).step() + " gives a different number of rows on the two targets");
      }
    }
    return timings;
  }
}
