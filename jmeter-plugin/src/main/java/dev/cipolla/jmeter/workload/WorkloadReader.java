package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns the YAML of a workload into queries. */
final class WorkloadReader {
  private static final String DEFAULT_GROUP = "queries";
  private static final int DEFAULT_SAMPLE = 1000;
  private static final String KINDS = "values, range, column, sample, csv, sequence or text";

  private final String file;
  private final Path folder;

  WorkloadReader(String file, Path folder) {
    this.file = file;
    this.folder = folder;
  }

  Workload workload(String text) {
    Yaml root =
        Yaml.parse(file, text).orElseThrow(() -> new UsageException(file + ": the file is empty"));
    Map<String, Yaml> top = root.map("title", "parameters", "queries");
    Map<String, Source> shared = sources(top.get("parameters"));
    Yaml listed = top.get("queries");
    if (listed == null || listed.map().isEmpty()) {
      throw root.mistake("a workload needs queries");
    }
    Map<String, Query> queries = new LinkedHashMap<>();
    listed.map().forEach((name, node) -> queries.put(name, query(name, node, shared)));
    return new Workload(
        optional(top, "title", Yaml::text, "Workload"), Collections.unmodifiableMap(queries));
  }

  Query inline(String name, String sql, String parameters) {
    Map<String, Source> sources = sources(Yaml.parse(file, parameters).orElse(null));
    try {
      return checked(
          new Query(
              name, "", DEFAULT_GROUP, 1, false, NamedSql.parse(sql), null, null, null, sources));
    } catch (UsageException e) {
      throw new UsageException(name + ": " + e.getMessage());
    }
  }

  private Query query(String name, Yaml node, Map<String, Source> shared) {
    Map<String, Yaml> keys =
        node.isScalar()
            ? Map.of("sql", node)
            : node.map(
                "about",
                "sql",
                "weight",
                "group",
                "ordered",
                "parameters",
                "before",
                "after",
                "check");
    NamedSql sql = statement(keys.get("sql"));
    if (sql == null || name.contains(",")) {
      throw node.mistake(name + (sql == null ? " needs sql" : ": a name cannot hold a comma"));
    }
    Map<String, Source> sources = new LinkedHashMap<>(shared);
    sources.putAll(sources(keys.get("parameters")));
    Query query =
        new Query(
            name,
            optional(keys, "about", Yaml::text, ""),
            optional(keys, "group", Yaml::text, DEFAULT_GROUP),
            optional(keys, "weight", weight -> (int) weight.whole(0, 10_000), 1),
            optional(keys, "ordered", Yaml::flag, false),
            sql,
            statement(keys.get("before")),
            statement(keys.get("after")),
            statement(keys.get("check")),
            sources);
    return at(node, () -> checked(query));
  }

  private static Query checked(Query query) {
    for (Reference reference : query.references()) {
      Source source = query.sources().get(reference.source());
      if (source == null) {
        throw new UsageException(reference + " is not among the parameters");
      }
      if (source instanceof Source.Text text
          && text.references().stream()
              .anyMatch(r -> query.sources().get(r.source()) instanceof Source.Text)) {
        throw new UsageException(reference + " is text that names other text");
      }
    }
    return query;
  }

  private static @Nullable NamedSql statement(@Nullable Yaml node) {
    if (node == null) {
      return null;
    }
    String text = node.text();
    return at(node, () -> NamedSql.parse(text));
  }

  private Map<String, Source> sources(@Nullable Yaml node) {
    Map<String, Source> sources = new LinkedHashMap<>();
    if (node != null) {
      node.map().forEach((name, value) -> sources.put(name, source(value)));
    }
    return sources;
  }

  private Source source(Yaml node) {
    Map<String, Yaml> keys =
        node.map("values", "range", "column", "sample", "csv", "sequence", "text", "rows");
    int rows = optional(keys, "rows", size -> (int) size.whole(1, 10_000_000), DEFAULT_SAMPLE);
    if (keys.containsKey("column") || keys.containsKey("sample")) {
      keys.remove("rows");
    }
    if (keys.size() != 1 || keys.containsKey("rows")) {
      throw node.mistake(
          "a parameter has exactly one of " + KINDS + "; rows goes with column or sample");
    }
    Map.Entry<String, Yaml> only = keys.entrySet().iterator().next();
    Yaml value = only.getValue();
    return switch (only.getKey()) {
      case "values" ->
          new Source.Rows(value.list().stream().map(v -> Source.Row.of(literal(v))).toList());
      case "range" -> range(value);
      case "column" -> column(value, rows);
      case "sample" -> new Source.Sample(value.text(), rows);
      case "csv" -> CsvRows.read(folder.resolve(value.text()));
      case "sequence" -> new Source.Sequence(value.whole(0, Long.MAX_VALUE / 2));
      default -> new Source.Text(value.text());
    };
  }

  private static Source column(Yaml value, int rows) {
    String name = value.text();
    int dot = name.lastIndexOf('.');
    if (dot < 1) {
      throw value.mistake("write the column as table.column");
    }
    String column = name.substring(dot + 1);
    return new Source.Sample(
        "SELECT "
            + column
            + " FROM "
            + name.substring(0, dot)
            + " WHERE "
            + column
            + " IS NOT NULL",
        rows);
  }

  private static Source range(Yaml value) {
    List<Yaml> bounds = value.list();
    UsageException wrong =
        value.mistake("a range is [low, high], of two numbers or two dates like 2024-01-31");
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
      default -> CsvRows.isNumber(text) ? CsvRows.number(text) : text;
    };
  }

  private static <T> T optional(
      Map<String, Yaml> keys, String key, Function<Yaml, T> read, T otherwise) {
    Yaml node = keys.get(key);
    return node == null ? otherwise : read.apply(node);
  }

  private static <T> T at(Yaml node, Supplier<T> step) {
    try {
      return step.get();
    } catch (UsageException e) {
      throw node.mistake(String.valueOf(e.getMessage()));
    }
  }
}
