package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.results.Run;
import dev.cipolla.jmeter.results.TargetResults;
import dev.cipolla.jmeter.workload.Feed;
import dev.cipolla.jmeter.workload.NamedSql;
import dev.cipolla.jmeter.workload.Query;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.regex.Pattern;

/** Asks the driver how it runs the queries that add, and those that proved slow. */
final class Diagnosis {
  private static final Pattern ADDS = Pattern.compile("(?i)\\+|\\b(sum|avg)\\s*\\(");

  /** Each question starts a JVM. */
  private static final int MOST_SLOW_QUERIES = 8;

  private final DriverTool driver;
  private final Map<String, String> targets;
  private final Map<String, Feed> feeds;
  private final Run run;
  private final Map<List<String>, Optional<TargetResults.Placement>> asked = new HashMap<>();

  Diagnosis(DriverTool driver, Map<String, String> targets, Map<String, Feed> feeds, Run run) {
    this.driver = driver;
    this.targets = targets;
    this.feeds = feeds;
    this.run = run;
  }

  void explain() {
    run.results()
        .targets()
        .forEach(
            (name, results) -> {
              String url = targets.get(name);
              if (url != null && url.startsWith("jdbc:cipolla:")) {
                explain(name, url, results);
              }
            });
  }

  private void explain(String target, String url, TargetResults results) {
    for (Feed feed : feeds.values()) {
      Query query = feed.query();
      if (query.script().statements().size() == 1
          && ADDS.matcher(query.sql().jdbc()).find()
          && !run.refused().contains(query.name())) {
        plan(target, url, feed, query.sql())
            .ifPresent(plan -> run.notePlacement(target, query.name(), plan));
      }
    }
    for (String query :
        results.slowQueries().stream()
            .filter(results.explanations()::containsKey)
            .limit(MOST_SLOW_QUERIES)
            .toList()) {
      Feed feed = Objects.requireNonNull(feeds.get(query));
      String costliest = Objects.requireNonNull(results.explanations().get(query)).get(0).sql();
      feed.query().script().statements().stream()
          .filter(sql -> sql.text().equals(costliest))
          .findFirst()
          .flatMap(sql -> plan(target, url, feed, sql))
          .ifPresent(plan -> run.notePlan(target, costliest, plan));
    }
    if (results.database() != null && results.database().policy() == null) {
      run.findings().progress("Reading the policy of " + target);
      try {
        run.notePolicy(target, driver.policy(url));
      } catch (RunFailure e) {
        run.findings().warn("The policy of " + target + " is not known: " + e.getMessage());
      }
    }
  }

  /** The driver plans by the types of the parameters, so it is asked with constants of those. */
  private Optional<TargetResults.Placement> plan(
      String target, String url, Feed feed, NamedSql sql) {
    return asked.computeIfAbsent(
        List.of(target, sql.text()),
        key -> {
          run.findings().progress("Asking how " + feed.query().name() + " runs on " + target);
          try {
            return Optional.of(
                driver.explain(url, sql.example(feed.draw(new SplittableRandom(1)))));
          } catch (RunFailure e) {
            run.findings()
                .warn(
                    "It is not known how "
                        + feed.query().name()
                        + " runs on "
                        + target
                        + ": "
                        + e.getMessage());
            return Optional.empty();
          }
        });
  }
}
