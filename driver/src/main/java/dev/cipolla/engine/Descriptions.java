package dev.cipolla.engine;

import dev.cipolla.exec.Runner.Description;
import dev.cipolla.plan.Inputs;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.sql.Shape;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Says what a plan gives and does, for those who do not run it. */
final class Descriptions {
  private Descriptions() {}

  static Description of(Plan plan, Inputs inputs, Shape shape) {
    return of(plan, inputs, columns -> ItemLabels.apply(columns, shape));
  }

  static Description of(Plan plan, Inputs inputs) {
    return of(plan, inputs, columns -> columns);
  }

  private static Description of(
      Plan plan, Inputs inputs, UnaryOperator<List<ResultColumn>> labels) {
    Set<String> secrets =
        inputs.variables().entrySet().stream()
            .filter(variable -> plan.secretParameters().contains(variable.getValue()))
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());

    return new Description(
        plan.columns().isEmpty() ? List.of() : labels.apply(plan.columns()),
        secrets,
        plan.explanation());
  }

  static Description ofUnplanned(Routed.Part part) {
    boolean unchanged = part.route() == Routed.Route.UNCHANGED;
    return new Description(
        List.of(),
        Set.of(),
        new Plan.Explanation(
            unchanged ? List.of(part.shape().text()) : List.of(),
            unchanged
                ? List.of()
                : List.of("run the " + part.route().name().toLowerCase(Locale.ROOT)),
            List.of(),
            List.of(),
            List.of(),
            false));
  }
}
