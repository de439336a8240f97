package dev.cipolla.admin.check;

import dev.cipolla.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/**
 * Plans a statement whose values are not known. A plan depends on their types, so each placeholder
 * gets the type that suits it best, as it would from an application that binds a number to a
 * number.
 */
final class Placeholders {
  private static final List<Value> SAMPLES =
      List.of(Value.NULL, Value.of(1), Value.of("sample"), Value.of("2000-01-01 00:00:00"));
  private static final int MOST_TRIED = 40;
  private static final Comparator<Finding> BEST_FIRST =
      Comparator.comparing(
              (Finding finding) -> finding.fails() ? Verdict.REFUSED : finding.verdict())
          .thenComparingInt(
              finding -> finding.plans().stream().mapToInt(plan -> plan.driver().size()).sum())
          .thenComparingInt(
              finding ->
                  -finding.plans().stream()
                      .flatMap(plan -> plan.reads().stream())
                      .mapToInt(read -> read.tests().size())
                      .sum());

  private Placeholders() {}

  static Finding judge(int placeholders, Function<List<Value>, Finding> planner) {
    List<Value> values = new ArrayList<>(Collections.nCopies(placeholders, Value.NULL));
    Finding best = planner.apply(values);
    // Some placeholders fit only together, such as the bounds of BETWEEN.
    for (Value sample :
        values.isEmpty() || best.verdict() == Verdict.SERVER ? List.<Value>of() : SAMPLES) {
      List<Value> alike = new ArrayList<>(Collections.nCopies(values.size(), sample));
      Finding finding = planner.apply(alike);
      if (BEST_FIRST.compare(finding, best) < 0) {
        best = finding;
        values = alike;
      }
    }
    for (int i = 0;
        i < Math.min(values.size(), MOST_TRIED) && best.verdict() != Verdict.SERVER;
        i++) {
      for (Value sample : SAMPLES) {
        Value before = values.set(i, sample);
        Finding finding = planner.apply(values);
        if (BEST_FIRST.compare(finding, best) < 0) {
          best = finding;
        } else {
          values.set(i, before);
        }
      }
    }
    return best;
  }
}
