package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.element.ConnectionConfig;
import dev.cipolla.jmeter.element.CoordinatedGroup;
import dev.cipolla.jmeter.element.HttpSampling;
import dev.cipolla.jmeter.element.MixController;
import dev.cipolla.jmeter.element.QuerySampler;
import dev.cipolla.jmeter.element.Trees;
import dev.cipolla.jmeter.element.WorkloadConfig;
import dev.cipolla.jmeter.method.Timing;
import dev.cipolla.jmeter.workload.Feeds;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.jmeter.testelement.TestElement;
import org.apache.jmeter.threads.AbstractThreadGroup;
import org.apache.jorphan.collections.HashTree;

/** A loaded .jmx plan, which can be narrowed to other targets and queries before it runs. */
public record Plan(Path file, HashTree tree) {
  /** The JMeter property that holds a target's URL. */
  public static String urlProperty(String target) {
    return "cipolla." + target + ".url";
  }

  static String httpProperty(String target) {
    return "cipolla." + target + ".http";
  }

  static String pidProperty(String target) {
    return "cipolla." + target + ".pid";
  }

  /** Has every thread group send its queries with a copy of the other plan's HTTP Request. */
  Plan sendingAs(Plan other) {
    TestElement sampler = HttpSampling.samplers(other.tree()).get(0);
    HashTree top = tree.getTree(tree.getArray()[0]);
    Trees.find(tree, CoordinatedGroup.class)
        .forEach(group -> top.getTree(group).add(sampler.clone()));
    return this;
  }

  /** Replaces the connections by copies of the first, one for each of these targets. */
  public Plan onTargets(Collection<String> names) {
    ConnectionConfig template = Trees.find(tree, ConnectionConfig.class).get(0);
    Trees.prune(tree, ConnectionConfig.class::isInstance);
    for (String name : names) {
      TestElement connection = (TestElement) template.clone();
      connection.setName(name);
      connection.setProperty(ConnectionConfig.TARGET.key(), name);
      Map.of(
              ConnectionConfig.URL,
              urlProperty(name),
              ConnectionConfig.BASE_URL,
              httpProperty(name),
              ConnectionConfig.APPLICATION_PID,
              pidProperty(name))
          .forEach(
              (setting, property) ->
                  connection.setProperty(setting.key(), "${__P(" + property + ",)}"));
      tree.getTree(tree.getArray()[0]).add(connection);
    }
    return this;
  }

  /** Keeps these of the plan's own queries, and the thread groups that still have one. */
  public Plan only(Collection<String> queries) {
    Trees.prune(
        tree,
        element -> element instanceof QuerySampler sampler && !queries.contains(sampler.getName()));
    for (MixController mix : Trees.find(tree, MixController.class)) {
      Map<String, Double> weights = mix.weights();
      weights.keySet().retainAll(queries);
      mix.setProperty(
          MixController.WEIGHTS.key(),
          weights.entrySet().stream()
              .map(weight -> weight.getKey() + "=" + Timing.plain(weight.getValue()))
              .collect(Collectors.joining(",")));
    }
    HashTree top = tree.getTree(tree.getArray()[0]);
    for (AbstractThreadGroup group : Trees.find(tree, AbstractThreadGroup.class)) {
      if (Trees.find(top.getTree(group), QuerySampler.class).isEmpty()) {
        top.remove(group);
      }
    }
    return this;
  }

  /** Runs these workload queries, with their own weights, in place of the plan's. */
  public Plan instead(String phase, Collection<String> queries) {
    Trees.prune(tree, QuerySampler.class::isInstance);
    Trees.find(tree, MixController.class)
        .forEach(mix -> mix.removeProperty(MixController.WEIGHTS.key()));
    for (CoordinatedGroup group : Trees.find(tree, CoordinatedGroup.class)) {
      group.setName(phase);
      group.setProperty(CoordinatedGroup.WORKLOAD_QUERIES.key(), String.join(",", queries));
    }
    return this;
  }

  /** Lets this plan go on with the samples and sequences of earlier ones. */
  Plan drawingFrom(Feeds feeds) {
    Trees.find(tree, WorkloadConfig.class).forEach(workload -> workload.drawFrom(feeds));
    return this;
  }

  /** The names of the plan's samplers. */
  public List<String> queries() {
    return Trees.find(tree, QuerySampler.class).stream().map(TestElement::getName).toList();
  }
}
