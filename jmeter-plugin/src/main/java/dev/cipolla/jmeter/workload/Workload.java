package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.nio.file.Path;
import java.util.Map;

/**
 * Named queries, in the order of their file.
 *
 * @param invariants queries that must find no row after the load
 */
public record Workload(String title, Map<String, Query> queries, Map<String, NamedSql> invariants) {
  public static Workload read(Path file) {
    return new WorkloadReader(file.toString(), file.toAbsolutePath().resolveSibling(""))
        .workload(TextFiles.read(file));
  }

  /** A query that stands alone, with its parameters as a YAML mapping. */
  public static Query inline(String name, String sql, String parameters, Path folder) {
    return new WorkloadReader("The parameters of " + name, folder).inline(name, sql, parameters);
  }

  /** A transaction that stands alone, with its steps and its parameters as YAML. */
  public static Query inlineSteps(String name, String steps, String parameters, Path folder) {
    return new WorkloadReader("The parameters of " + name, folder)
        .inlineSteps(name, steps, parameters);
  }

  /** Whether it holds requests to a web application in place of SQL. */
  public boolean hasRequests() {
    return queries.values().stream().anyMatch(query -> query.script().request().isPresent());
  }

  public Query query(String name) {
    Query query = queries.get(name);
    if (query == null) {
      throw new UsageException(
          "The workload has no query " + name + "; it has " + String.join(", ", queries.keySet()));
    }
    return query;
  }
}
