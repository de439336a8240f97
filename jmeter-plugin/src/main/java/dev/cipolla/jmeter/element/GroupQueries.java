package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.Mix;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.workload.Query;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.jmeter.control.Controller;
import org.apache.jmeter.samplers.Sampler;
import org.apache.jmeter.testelement.TestElement;
import org.apache.jmeter.timers.Timer;
import org.apache.jorphan.collections.HashTree;
import org.jspecify.annotations.Nullable;

/**
 * The queries below a Cipolla thread group, and their mix if there is a mix controller.
 *
 * @param overHttp whether the group has an HTTP Request to send them with
 */
record GroupQueries(List<Query> queries, @Nullable Mix mix, boolean overHttp) {
  /**
   * Reads a group's tree, adding a sampler for each of the named workload queries that has none.
   */
  static GroupQueries of(
      TestElement group, HashTree tree, TestContext context, List<String> workloadQueries) {
    refuseOtherLogic(group, tree);
    List<MixController> controllers = Trees.find(tree, MixController.class);
    if (controllers.size() > 1) {
      throw new UsageException(group.getName() + " can hold only one mix");
    }
    for (String name : workloadQueries) {
      QuerySampler sampler = new QuerySampler();
      sampler.setName(name);
      (controllers.isEmpty()
              ? tree.getTree(group)
              : tree.getTree(group).getTree(controllers.get(0)))
          .add(sampler);
    }
    List<Query> queries =
        Trees.find(tree, QuerySampler.class).stream()
            .map(sampler -> sampler.query(context))
            .toList();
    List<String> names = queries.stream().map(Query::name).toList();
    if (names.isEmpty() || Set.copyOf(names).size() < names.size()) {
      throw new UsageException(
          group.getName() + " needs one or more Cipolla Query samplers, each with its own name");
    }
    boolean overHttp = HttpSampling.install(group, tree);
    if (!overHttp && queries.stream().anyMatch(query -> query.script().request().isPresent())) {
      throw new UsageException(
          group.getName()
              + " needs an HTTP Request to send the workload's requests with, as in http.jmx");
    }
    if (controllers.isEmpty()) {
      return new GroupQueries(queries, null, overHttp);
    }
    MixController controller = controllers.get(0);
    List<String> mixed =
        Trees.find(tree.getTree(group).getTree(controller), QuerySampler.class).stream()
            .map(TestElement::getName)
            .toList();
    return new GroupQueries(
        queries,
        controller.mix(mixed, name -> queries.get(names.indexOf(name)).weight()),
        overHttp);
  }

  /** The queries that are measured alone. An only one is, whatever it says. */
  List<String> names() {
    return queries.stream()
        .filter(query -> query.alone() || queries.size() == 1)
        .map(Query::name)
        .toList();
  }

  Map<String, Double> weights() {
    return queries.stream().collect(Collectors.toMap(Query::name, Query::weight));
  }

  /** The group decides what runs when, so anything else that would is refused, not ignored. */
  private static void refuseOtherLogic(TestElement group, HashTree tree) {
    for (TestElement element : Trees.find(tree, TestElement.class)) {
      boolean decides =
          element instanceof Controller || element instanceof Sampler || element instanceof Timer;
      if (decides
          && !(element instanceof Configured
              || element instanceof org.apache.jmeter.protocol.http.sampler.HTTPSamplerBase)) {
        throw new UsageException(
            group.getName()
                + " sets the order and pace itself, so it cannot run \""
                + element.getName()
                + "\"; use Cipolla Query samplers and a Cipolla Mix here, or an ordinary thread group");
      }
    }
  }
}
