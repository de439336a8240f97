package dev.cipolla.cli;

import com.google.gson.FormattingStyle;
import com.google.gson.GsonBuilder;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object that a command prints. Values are text, numbers, lists and further objects. */
final class Json {
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  Json with(String name, @Nullable Object value) {
    fields.put(name, value);
    return this;
  }

  /** The object as a value of another. */
  Map<String, @Nullable Object> fields() {
    return fields;
  }

  String indented() {
    return text(FormattingStyle.PRETTY);
  }

  String oneLine() {
    return text(FormattingStyle.COMPACT.withSpaceAfterSeparators(true));
  }

  private String text(FormattingStyle style) {
    return new GsonBuilder()
            .setFormattingStyle(style)
            .serializeNulls()
            .serializeSpecialFloatingPointValues()
            .disableHtmlEscaping()
            .create()
            .toJson(fields)
        + "\n";
  }
}
