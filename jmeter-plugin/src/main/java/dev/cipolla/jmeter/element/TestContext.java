package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.workload.Feed;
import dev.cipolla.jmeter.workload.Feeds;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Workload;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.jmeter.services.FileServer;
import org.apache.jmeter.threads.JMeterContextService;
import org.apache.jmeter.threads.JMeterVariables;
import org.jspecify.annotations.Nullable;

/**
 * What all threads of one test on one machine share: targets, the workload and parameter feeds.
 * JMeter's engine thread fills it before the first sample, and it must not change afterwards.
 */
final class TestContext {
  private static final String VARIABLE = "cipolla.context";

  private final Map<String, Target> targets = new LinkedHashMap<>();
  private Feeds feeds = new Feeds();
  private @Nullable Workload workload;
  private @Nullable UsageException problem;

  /**
   * The context of this thread's test. JMeter copies the variable to every thread that it starts.
   */
  static TestContext current() {
    JMeterVariables variables = JMeterContextService.getContext().getVariables();
    if (variables.getObject(VARIABLE) instanceof TestContext context) {
      return context;
    }
    TestContext context = new TestContext();
    variables.putObject(VARIABLE, context);
    return context;
  }

  static Path planFolder() {
    return Path.of(FileServer.getFileServer().getBaseDir());
  }

  void add(Target target) {
    if (targets.putIfAbsent(target.name(), target) != null) {
      throw new UsageException("Two connections have the target name " + target.name());
    }
  }

  void setWorkload(Workload read) {
    if (workload != null) {
      throw new UsageException("A plan can have only one Cipolla Workload");
    }
    workload = read;
  }

  /** Keeps the first mistake in the plan, to be thrown when a sampler or thread group asks. */
  void refuse(UsageException mistake) {
    problem = problem == null ? mistake : problem;
  }

  List<String> targetNames() {
    if (problem != null) {
      throw problem;
    }
    if (targets.isEmpty()) {
      throw new UsageException(
          "No Cipolla Connection has a URL. For the shipped plans, run `cipolla bench --serve` and pass its"
              + " properties file with -q, or give -Jcipolla.plain.url=… and -Jcipolla.encrypted.url=…");
    }
    return List.copyOf(targets.keySet());
  }

  Optional<Target> find(String name) {
    return Optional.ofNullable(targets.get(name));
  }

  /** The named target, or for a blank name the first. */
  Target target(String name) {
    List<String> names = targetNames();
    return find(name.isEmpty() ? names.get(0) : name)
        .orElseThrow(
            () ->
                new UsageException(
                    "There is no target " + name + "; the plan has " + String.join(", ", names)));
  }

  /** The name that a sampler's target field stands for, even if there is no such target. */
  String nameOf(String field) {
    return field.isEmpty() ? targets.keySet().stream().findFirst().orElse("default") : field;
  }

  Workload workload() {
    if (workload == null) {
      throw problem != null
          ? problem
          : new UsageException("Give each query its SQL, or add a Cipolla Workload to the plan");
    }
    return workload;
  }

  /** Parameters are sampled from the first target, and used on all. */
  Feed feed(Query query) {
    return feeds.openOnAll(
        query,
        targetNames().stream()
            .map(this::target)
            .filter(Target::hasDatabase)
            .<Feeds.Origin>map(target -> target::connect)
            .toList());
  }

  void setFeeds(Feeds shared) {
    feeds = shared;
  }

  Optional<Workload> findWorkload() {
    return Optional.ofNullable(workload);
  }

  Feeds feeds() {
    return feeds;
  }

  void close() {
    targets.values().forEach(Target::close);
  }
}
