package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the YAML of a workload into queries. */
final class WorkloadReader {
  private static final List<String> COMMON_KEYS =
      List.of(
          "about",
          "weight",
          "group",
          "alone",
          "parameters",
          "ordered",
          "compare",
          "ignore",
          "think",
          "minShare",
          "maxP99",
          "maxErrors");
  private static final String[] QUERY_KEYS =
      Stream.of(
              List.of("sql", "steps", "before", "after", "check"),
              COMMON_KEYS,
              StepReader.CONDUCT_KEYS)
          .flatMap(List::stream)
          .toArray(String[]::new);
  private static final String[] REQUEST_KEYS =
      Stream.of(RequestReader.KEYS, COMMON_KEYS).flatMap(List::stream).toArray(String[]::new);

  private final String file;
  private final SourceReader sourceReader;

  WorkloadReader(String file, Path folder) {
    this.file = file;
    this.sourceReader = new SourceReader(folder);
  }

  Workload workload(String text) {
    if (RequestReader.isList(text)) {
      return new Workload(
          "Requests",
          listed(RequestReader.lines(file, text), new RequestReader(null), Map.of()),
          Map.of());
    }
    Yaml root =
        Yaml.parse(file, text).orElseThrow(() -> new UsageException(file + ": the file is empty"));
    Map<String, Yaml> top =
        root.map("title", "parameters", "queries", "invariants", "requests", "headers");
    Map<String, Source> shared = sourceReader.sources(top.get("parameters"));
    Yaml listed = top.get("queries");
    Yaml requests = top.get("requests");
    if (listed != null && (requests != null || top.containsKey("headers"))) {
      throw root.mistake("a workload has queries, or else requests and their headers");
    }
    Map<String, Query> queries = new LinkedHashMap<>();
    if (listed != null) {
      listed.map().forEach((name, node) -> queries.put(name, query(name, node, shared)));
    } else if (requests != null) {
      RequestReader reader = new RequestReader(top.get("headers"));
      if (requests.isList()) {
        queries.putAll(listed(requests.list(), reader, shared));
      } else {
        requests
            .map()
            .forEach(
                (name, node) ->
                    queries.put(
                        name,
                        query(
                            name,
                            node,
                            node.isScalar() ? Map.of("request", node) : node.map(REQUEST_KEYS),
                            shared,
                            reader)));
      }
    }
    if (queries.isEmpty()) {
      throw root.mistake("a workload needs queries");
    }
    Map<String, NamedSql> invariants = new LinkedHashMap<>();
    Yaml.optional(top, "invariants", Yaml::map, Map.<String, Yaml>of())
        .forEach((name, node) -> invariants.put(name, invariant(node)));
    return new Workload(
        Yaml.optional(top, "title", Yaml::text, "Workload"),
        Collections.unmodifiableMap(queries),
        Collections.unmodifiableMap(invariants));
  }

  Query inline(String name, String sql, String parameters) {
    Map<String, Source> sources = sourceReader.sources(Yaml.parse(file, parameters).orElse(null));
    Yaml statement = Yaml.of(name, sql);
    return Query.of(name, new StepReader(sourceReader, sources).untimed(statement), false, sources);
  }

  /** From a list of steps, or from all that a workload may say of a query. */
  Query inlineSteps(String name, String steps, String parameters) {
    String where = "The steps of " + name;
    return query(
        name,
        Yaml.parse(where, steps).orElseThrow(() -> new UsageException(where + " are empty")),
        sourceReader.sources(Yaml.parse(file, parameters).orElse(null)));
  }

  private Query query(String name, Yaml node, Map<String, Source> shared) {
    Map<String, Yaml> keys =
        node.isScalar()
            ? Map.of("sql", node)
            : node.isList() ? Map.of("steps", node) : node.map(QUERY_KEYS);
    return query(name, node, keys, shared, null);
  }

  /** Requests without names. One that is listed again weighs more. */
  private Map<String, Query> listed(
      List<Yaml> lines, RequestReader reader, Map<String, Source> shared) {
    Map<String, Query> queries = new LinkedHashMap<>();
    lines.stream()
        .collect(
            Collectors.groupingBy(RequestReader::name, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (name, same) ->
                queries.put(
                    name,
                    query(
                        name,
                        same.get(0),
                        Map.of(
                            "request",
                            same.get(0),
                            "weight",
                            Yaml.of(file, Integer.toString(same.size()))),
                        shared,
                        reader)));
    return queries;
  }

  private Query query(
      String name,
      Yaml node,
      Map<String, Yaml> keys,
      Map<String, Source> shared,
      @Nullable RequestReader requests) {
    if (name.contains(",")) {
      throw node.mistake(name + ": a name cannot hold a comma");
    }
    Map<String, Source> sources = new LinkedHashMap<>(shared);
    sources.putAll(sourceReader.sources(keys.get("parameters")));
    double weight = Yaml.optional(keys, "weight", value -> value.number(0, 1e12), 1.0);
    boolean alone = Yaml.optional(keys, "alone", Yaml::flag, true);
    if (!alone && weight == 0) {
      throw node.mistake(name + " is neither measured alone nor in the mix");
    }
    return new Query(
        name,
        Yaml.optional(keys, "about", Yaml::text, ""),
        Yaml.optional(keys, "group", Yaml::text, Query.DEFAULT_GROUP),
        weight,
        alone,
        requests == null
            ? new StepReader(sourceReader, sources).timed(node, keys)
            : requests.script(node, keys, sources),
        untimed(keys.get("before"), sources),
        untimed(keys.get("after"), sources),
        untimed(keys.get("check"), sources),
        new Query.Comparison(
            Yaml.optional(keys, "compare", Yaml::flag, true),
            Yaml.optional(keys, "ordered", Yaml::flag, false),
            Yaml.optional(keys, "ignore", WorkloadReader::columns, Set.of())),
        Yaml.optional(keys, "think", WorkloadReader::think, Query.Think.NONE),
        thresholds(keys),
        sources);
  }

  private @Nullable Script untimed(@Nullable Yaml node, Map<String, Source> sources) {
    return node == null ? null : new StepReader(sourceReader, sources).untimed(node);
  }

  private static NamedSql invariant(Yaml node) {
    NamedSql sql = node.as(NamedSql::parse);
    if (!sql.onlyReads() || !sql.references().isEmpty()) {
      throw node.mistake(
          "an invariant is a SELECT without parameters, which finds the rows that break it");
    }
    return sql;
  }

  private static Set<String> columns(Yaml node) {
    return (node.isList() ? node.list() : List.of(node))
        .stream().map(name -> name.text().toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
  }

  private static Query.Think think(Yaml node) {
    if (!node.isScalar() && !node.isList()) {
      Yaml mean = node.map("mean").get("mean");
      if (mean == null) {
        throw node.mistake("write think as 2s, [1s, 3s] or {mean: 2s}");
      }
      return new Query.Think(mean.seconds().doubleValue(), mean.seconds().doubleValue(), true);
    }
    double least = node.bounds().get(0).seconds().doubleValue();
    double most = node.bounds().get(1).seconds().doubleValue();
    if (least > most) {
      throw node.mistake("write the shorter time first");
    }
    return new Query.Think(least, most, false);
  }

  private static Query.@Nullable Thresholds thresholds(Map<String, Yaml> keys) {
    Yaml share = keys.get("minShare");
    Yaml p99 = keys.get("maxP99");
    Yaml errors = keys.get("maxErrors");
    if (share == null && p99 == null && errors == null) {
      return null;
    }
    return new Query.Thresholds(
        share == null ? null : share.number(0, 10),
        p99 == null ? null : p99.number(0.000001, 1e9),
        errors == null ? null : errors.whole(0, Long.MAX_VALUE / 10));
  }
}
