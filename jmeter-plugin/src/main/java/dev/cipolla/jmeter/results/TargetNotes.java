package dev.cipolla.jmeter.results;

import dev.cipolla.jmeter.workload.RowTraffic;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a run has learnt about one target apart from its timings. The run guards it. */
final class TargetNotes {
  final Map<String, TargetResults.Placement> placements = new LinkedHashMap<>();
  final Map<String, String> refused = new LinkedHashMap<>();
  final Map<String, Long> invariants = new LinkedHashMap<>();
  final Map<String, Long> rows = new TreeMap<>();

  /** By query and statement. */
  final Map<String, Map<String, RowTraffic>> traffic = new LinkedHashMap<>();

  /** By statement. */
  final Map<String, TargetResults.Placement> plans = new HashMap<>();

  TargetResults.@Nullable SetUp setUp;
  @Nullable String url;
  @Nullable String policy;
  boolean sharesProcessors;

  TargetResults.@Nullable Database database() {
    return url == null ? null : new TargetResults.Database(url, policy, new TreeMap<>(rows));
  }

  /** Each query's statements, with those first that fetch the most in vain. */
  Map<String, List<TargetResults.Explanation>> explanations() {
    Map<String, List<TargetResults.Explanation>> all = new LinkedHashMap<>();
    traffic.forEach(
        (query, statements) ->
            all.put(
                query,
                statements.entrySet().stream()
                    .sorted(
                        Map.Entry.comparingByValue(
                            Comparator.comparingLong(
                                    (RowTraffic moved) -> moved.returned() - moved.fetched())
                                .thenComparingLong(moved -> -moved.fetched())))
                    .map(each -> explanation(each.getKey(), each.getValue()))
                    .toList()));
    return all;
  }

  private TargetResults.Explanation explanation(String sql, RowTraffic moved) {
    double executions = moved.executions();
    return new TargetResults.Explanation(
        sql, moved.fetched() / executions, moved.returned() / executions, plans.get(sql));
  }
}
