package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the YAML of parameters into sources. */
final class SourceReader {
  private static final int DEFAULT_SAMPLE = 1000;
  private static final int LONGEST_LIST = 10_000;
  private static final List<String> KINDS =
      List.of("values", "range", "column", "sample", "csv", "sequence", "text");
  private static final List<String> SKEWS = List.of("zipf", "hot", "nurand");
  private static final String[] KEYS =
      Stream.of(KINDS, SKEWS, List.of("rows", "types", "span", "list"))
          .flatMap(List::stream)
          .toArray(String[]::new);

  private final Path folder;

  SourceReader(Path folder) {
    this.folder = folder;
  }

  Map<String, Source> sources(@Nullable Yaml node) {
    Map<String, Source> sources = new LinkedHashMap<>();
    if (node != null) {
      node.map().forEach((name, value) -> sources.put(name, source(value)));
    }
    return sources;
  }

  private Source source(Yaml node) {
    Map<String, Yaml> keys = node.map(KEYS);
    List<String> kinds = KINDS.stream().filter(keys::containsKey).toList();
    if (kinds.size() != 1) {
      throw node.mistake("a parameter has exactly one of " + String.join(", ", KINDS));
    }
    String kind = kinds.get(0);
    goesWith(keys, "rows", kind, "column", "sample");
    goesWith(keys, "types", kind, "csv");
    goesWith(keys, "list", kind, "values", "range", "column", "sample", "csv", "sequence");
    for (String key : List.of("zipf", "hot", "nurand", "span")) {
      goesWith(keys, key, kind, "values", "range", "column", "sample", "csv");
    }
    if (SKEWS.stream().filter(keys::containsKey).count() > 1) {
      throw node.mistake("a parameter has at most one of " + String.join(", ", SKEWS));
    }
    Source source = base(kind, Objects.requireNonNull(keys.get(kind)), keys);
    Yaml span = keys.get("span");
    if (span != null
        && (source instanceof Source.Days || source instanceof Source.Times)
        && span.text().matches("[\\d.]+")) {
      throw span.mistake("give the span of a time its unit, such as 7d or 12h");
    }
    for (String skew : SKEWS) {
      Yaml value = keys.get(skew);
      source = value == null ? source : new Source.Skewed(source, skew(skew, value));
    }
    source = span == null ? source : new Source.Span(source, span.seconds());
    Yaml list = keys.get("list");
    if (list == null) {
      return source;
    }
    long least = list.bounds().get(0).whole(1, LONGEST_LIST);
    return new Source.Listed(
        source, (int) least, (int) list.bounds().get(1).whole(least, LONGEST_LIST));
  }

  private static void goesWith(Map<String, Yaml> keys, String key, String kind, String... kinds) {
    Yaml value = keys.get(key);
    if (value != null && !List.of(kinds).contains(kind)) {
      throw value.mistake(key + " goes with " + String.join(" or ", kinds) + ", not with " + kind);
    }
  }

  private Source base(String kind, Yaml value, Map<String, Yaml> keys) {
    int rows = Yaml.optional(keys, "rows", size -> (int) size.whole(1, 10_000_000), DEFAULT_SAMPLE);
    return switch (kind) {
      case "values" ->
          new Source.Rows(value.list().stream().map(v -> Source.Row.of(literal(v))).toList());
      case "range" -> range(value);
      case "column" -> {
        Source.Beyond name = column(value);
        yield new Source.Sample(
            "SELECT "
                + name.column()
                + " FROM "
                + name.table()
                + " WHERE "
                + name.column()
                + " IS NOT NULL",
            rows);
      }
      case "sample" -> new Source.Sample(value.text(), rows);
      case "csv" ->
          CsvRows.read(
              folder.resolve(value.text()),
              Yaml.optional(keys, "types", SourceReader::types, Map.of()));
      case "sequence" ->
          value.text().matches("\\D.*\\..+")
              ? column(value)
              : new Source.Sequence(value.whole(0, Long.MAX_VALUE / 2));
      default -> new Source.Text(value.text());
    };
  }

  private static Map<String, CsvType> types(Yaml node) {
    Map<String, CsvType> types = new LinkedHashMap<>();
    node.map()
        .forEach((name, type) -> types.put(name.toLowerCase(Locale.ROOT), type.as(CsvType::parse)));
    return types;
  }

  private static Skew skew(String kind, Yaml value) {
    if (kind.equals("zipf")) {
      return new Skew.Zipf(value.number(0.01, 10));
    }
    if (kind.equals("nurand")) {
      return new Skew.NonUniform(
          value.bounds().get(0).whole(1, Integer.MAX_VALUE),
          value.isList() ? value.bounds().get(1).whole(0, Integer.MAX_VALUE) : 0);
    }
    Map<String, Yaml> shares = value.map("values", "requests");
    Yaml values = shares.get("values");
    Yaml requests = shares.get("requests");
    if (values == null || requests == null) {
      throw value.mistake("write a hot spot as {values: 0.2, requests: 0.8}");
    }
    return new Skew.HotSpot(values.number(0, 1), requests.number(0, 1));
  }

  private static Source.Beyond column(Yaml value) {
    String name = value.text();
    int dot = name.lastIndexOf('.');
    if (dot < 1) {
      throw value.mistake("write the column as table.column");
    }
    return new Source.Beyond(name.substring(0, dot), name.substring(dot + 1));
  }

  private static Source range(Yaml value) {
    List<Yaml> bounds = value.list();
    UsageException wrong =
        value.mistake(
            "a range is [low, high], of two numbers, two dates like 2024-01-31 or two times like 2024-01-31 08:00:00");
    if (bounds.size() != 2) {
      throw wrong;
    }
    String low = bounds.get(0).text();
    String high = bounds.get(1).text();
    try {
      if ((low + " " + high).matches("(-?\\d{1,12}(\\.\\d{1,6})? ?){2}")) {
        if (new BigDecimal(low).compareTo(new BigDecimal(high)) <= 0) {
          return new Source.Range(new BigDecimal(low), new BigDecimal(high));
        }
      } else if (low.contains(":")) {
        LocalDateTime first = LocalDateTime.parse(low.replace(' ', 'T'));
        LocalDateTime last = LocalDateTime.parse(high.replace(' ', 'T'));
        if (!first.isAfter(last)) {
          return new Source.Times(first, last);
        }
      } else if (!LocalDate.parse(low).isAfter(LocalDate.parse(high))) {
        return new Source.Days(LocalDate.parse(low), LocalDate.parse(high));
      }
    } catch (DateTimeParseException | NumberFormatException e) {
      throw wrong;
    }
    throw wrong;
  }

  private static @Nullable Object literal(Yaml value) {
    String text = value.text();
    if (value.isQuoted()) {
      return text;
    }
    return switch (text) {
      case "null", "~" -> null;
      case "true", "True", "TRUE", "false", "False", "FALSE" -> Boolean.valueOf(text);
      default -> CsvType.isNumber(text) ? CsvType.number(text) : text;
    };
  }
}
