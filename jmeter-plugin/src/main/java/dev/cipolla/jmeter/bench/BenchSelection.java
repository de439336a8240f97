package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.workload.Query;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Which parts of the method to run.
 *
 * @param workload a user's own workload file, or null for the HR plans as they are
 * @param pairs whether to measure the pairs of queries
 * @param properties the JMeter properties that tune the plans
 */
public record BenchSelection(
    @Nullable Path workload,
    List<Query> queries,
    boolean pairs,
    boolean mix,
    boolean openLoad,
    boolean startUp,
    Properties properties) {
  List<String> names() {
    return queries.stream().map(Query::name).toList();
  }
}
