package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.util.Map;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** The parameter values of one request, by source. */
public record Draw(Map<String, Object> values) {
  public @Nullable Object get(Reference reference) {
    Object value = values.get(reference.source());
    if (value == null) {
      throw new UsageException(reference + " is not among the parameters");
    }
    if (value instanceof Source.Row row) {
      return reference.column() == null
          ? row.cells().values().iterator().next()
          : row.cells().get(reference.column());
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
