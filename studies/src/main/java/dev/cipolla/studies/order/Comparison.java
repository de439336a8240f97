package dev.cipolla.studies.order;

import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.studies.StudyContext;
import dev.cipolla.studies.Timed;
import java.util.List;
import java.util.function.Predicate;

/**
 * The time that the same requests took on both targets.
 *
 * @param relativeTime its interval comes from up to ten consecutive sections of the requests
 */
record Comparison(
    int requests, long rows, double plainMillis, double cipollaMillis, Estimate relativeTime) {
  private static final int SECTIONS = 10;

  static Comparison of(List<Timed> timings, Predicate<String> steps) {
    List<Timed> chosen = timings.stream().filter(timed -> steps.test(timed.step())).toList();
    List<Timed> plain = Timed.on(StudyContext.PLAIN, chosen);
    List<Timed> cipolla = Timed.on(StudyContext.CIPOLLA, chosen);
    int count = plain.size();
    double[] sections = new double[Math.min(SECTIONS, count)];
    for (int i = 0; i < sections.length; i++) {
      int from = i * count / sections.length;
      int to = (i + 1) * count / sections.length;
      sections[i] =
          Timed.totalMillis(cipolla.subList(from, to)) / Timed.totalMillis(plain.subList(from, to));
    }
    double plainMillis = Timed.totalMillis(plain);
    double cipollaMillis = Timed.totalMillis(cipolla);
    return new Comparison(
        count,
        plain.stream().mapToLong(Timed::rows).sum(),
        plainMillis,
        cipollaMillis,
        Estimate.ofSections(cipollaMillis / plainMillis, sections));
  }
}
