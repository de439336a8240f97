package dev.cipolla.plan;

import dev.cipolla.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The values that a statement is planned for. A plan depends on their types, and on the few values
 * that it pins.
 *
 * @param variables the positions of the values that have a name, in lower case
 * @param secrets the positions of the values that are protected
 * @param keepsDigits whether a query's quotients keep their hidden digits, as in a user variable
 */
public record Inputs(
    List<Value> values, Map<String, Integer> variables, Set<Integer> secrets, boolean keepsDigits) {
  public Inputs(List<Value> values, Map<String, Integer> variables, Set<Integer> secrets) {
    this(values, variables, secrets, false);
  }

  public static Inputs of(List<Value> values) {
    return new Inputs(values, Map.of(), Set.of());
  }

  public static Inputs named(Map<String, Value> variables, Set<String> secrets) {
    List<Value> values = new ArrayList<>();
    Map<String, Integer> positions = new HashMap<>();
    variables.forEach(
        (name, value) -> {
          positions.put(name, values.size());
          values.add(value);
        });
    return new Inputs(
        values,
        positions,
        secrets.stream()
            .filter(positions::containsKey)
            .map(positions::get)
            .collect(Collectors.toSet()));
  }
}
