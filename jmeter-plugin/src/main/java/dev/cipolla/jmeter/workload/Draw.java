package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * The parameter values of one request, by source. What a transaction draws while it runs is kept
 * too, so that a retry, or the same request on another target, does the same. One thread uses it.
 */
public final class Draw {
  private final Map<String, Object> values;
  private final Map<String, Function<SplittableRandom, Object>> sources;
  private final SplittableRandom random;
  private final Map<String, Object> drawnLater;

  /** The rows that a step read, of which a parameter means one. */
  record Result(String name, List<Source.Row> rows, int chosen) {}

  /** Values that stand for as many placeholders. */
  record Several(List<Object> items) {}

  public Draw(Map<String, Object> values) {
    this(values, Map.of(), new SplittableRandom(0), new HashMap<>());
  }

  Draw(
      Map<String, Object> values,
      Map<String, Function<SplittableRandom, Object>> sources,
      SplittableRandom random,
      Map<String, Object> drawnLater) {
    this.values = values;
    this.sources = sources;
    this.random = random;
    this.drawnLater = drawnLater;
  }

  /** A parameter's value, which for a list is a {@link List}. */
  public @Nullable Object get(Reference reference) {
    return pick(whole(reference.source()), reference);
  }

  Object whole(String name) {
    Object value = values.get(name);
    if (value == null) {
      throw new UsageException(
          ":" + name + " is not among the parameters, or its step has not run");
    }
    return value;
  }

  boolean isDrawn(String name) {
    return sources.containsKey(name);
  }

  /** A copy to which one run of a transaction adds what its steps give. */
  Draw forOneRun() {
    return new Draw(new HashMap<>(values), sources, random, drawnLater);
  }

  void set(String name, @Nullable Object value) {
    values.put(name, value == null ? Source.Row.of(null) : value);
  }

  /** A number from 0 up to 1, which is the same whenever this request comes to this place. */
  double luck(String place) {
    return (Double) drawnLater.computeIfAbsent(place, key -> random.nextDouble());
  }

  void redraw(String name, String place) {
    Function<SplittableRandom, Object> source = sources.get(name);
    if (source != null) {
      set(name, drawnLater.computeIfAbsent(place + name, key -> source.apply(random)));
    }
  }

  private @Nullable Object pick(Object value, Reference reference) {
    String column = reference.column();
    if (value instanceof Several several) {
      return several.items().stream().map(item -> pick(item, reference)).toList();
    }
    if (value instanceof Result result) {
      boolean empty = result.rows().isEmpty();
      if ("count".equals(column) && (empty || !result.rows().get(0).cells().containsKey(column))) {
        return result.rows().size();
      }
      if (empty) {
        throw new UsageException(
            reference
                + " has no value, because its step read no row; guard its use with if: :"
                + result.name()
                + ".count > 0");
      }
      return pick(result.rows().get(result.chosen()), reference);
    }
    if (value instanceof Source.Row row) {
      if (column != null && !row.cells().containsKey(column)) {
        throw new UsageException(
            reference + " names no column of its row, which has " + row.cells().keySet());
      }
      return column == null ? row.first() : row.cells().get(column);
    }
    if (value instanceof Source.Text text) {
      return Source.Text.HOLE
          .matcher(text.template())
          .replaceAll(
              hole ->
                  Matcher.quoteReplacement(String.valueOf(get(Reference.parse(hole.group(1))))));
    }
    return value;
  }
}
