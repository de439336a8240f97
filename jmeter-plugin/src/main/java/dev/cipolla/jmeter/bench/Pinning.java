package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.results.Environment;
import dev.cipolla.jmeter.results.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives the private server and this JVM half of the processors each, with Linux's taskset. */
public final class Pinning {
  private final List<Integer> processors;

  /** Fails at once on a machine where that cannot be done. */
  public Pinning() {
    processors =
        parse(Environment.field(Path.of("/proc/self/status"), "Cpus_allowed_list:").orElse(""));
    if (processors.size() < 2) {
      throw new UsageException("--pin needs Linux, and two or more processors");
    }
  }

  /** Reads a list such as 0-3,8. */
  static List<Integer> parse(String list) {
    return Stream.of(list.split(","))
        .filter(item -> !item.isBlank())
        .map(item -> item.split("-"))
        .flatMap(
            ends ->
                IntStream.rangeClosed(
                        Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                    .boxed())
        .toList();
  }

  public void apply(long server, Run run) {
    int half = processors.size() / 2;
    String forServer = pin(server, processors.subList(0, half));
    String forLoad =
        pin(ProcessHandle.current().pid(), processors.subList(half, processors.size()));
    run.noteMachine("Pinned", "the server to processor " + forServer + ", the load to " + forLoad);
  }

  /** A thread that ends while taskset goes through them makes it fail, so it gets more tries. */
  private static String pin(long pid, List<Integer> chosen) {
    String list = chosen.stream().map(String::valueOf).collect(Collectors.joining(","));
    ProcessBuilder taskset =
        new ProcessBuilder(
                "taskset", "--all-tasks", "--cpu-list", "--pid", list, Long.toString(pid))
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    try {
      for (int tries = 0; tries < 3; tries++) {
        if (taskset.start().onExit().join().exitValue() == 0) {
          return list;
        }
      }
    } catch (IOException e) {
      throw new RunFailure("--pin needs the program taskset", e);
    }
    throw new RunFailure("taskset cannot pin the process " + pid + " to the processors " + list);
  }
}
