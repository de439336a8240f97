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

/** What all threads of one test on one machine share: targets, the workload and parameter feeds. */
final class Stage {
  private static final String VARIABLE = "cipolla.stage";

  private final Map<String, Target> targets = new LinkedHashMap<>();
  private final Feeds feeds = new Feeds();
  private @Nullable Workload workload;
  private @Nullable UsageException problem;

  /** The stage of this thread's test. JMeter copies the variable to every thread that it starts. */
  static Stage current() {
    JMeterVariables variables = JMeterContextService.getContext().getVariables();
    if (variables.getObject(VARIABLE) instanceof Stage stage) {
      return stage;
    }
    Stage stage = new Stage();
    variables.putObject(VARIABLE, stage);
    return stage;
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

  /** Keeps a mistake in the plan until there is someone to tell. */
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
    return feeds.open(query, target("")::connect);
  }

  Feeds feeds() {
    return feeds;
  }

  void close() {
    targets.values().forEach(Target::close);
  }
}
