package dev.cipolla.jmeter.workload;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A use of a parameter: its source, and for a source of whole rows, the column in lower case. */
public record Reference(String source, @Nullable String column) {
  static Reference parse(String text) {
    int dot = text.indexOf('.');
    return dot < 0
        ? new Reference(text, null)
        : new Reference(text.substring(0, dot), text.substring(dot + 1).toLowerCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return ":" + source + (column == null ? "" : "." + column);
  }
}
