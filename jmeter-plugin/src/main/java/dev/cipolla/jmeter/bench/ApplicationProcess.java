package dev.cipolla.jmeter.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.results.Json;
import dev.cipolla.jmeter.web.Application;
import dev.cipolla.jmeter.workload.Workload;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * {@code cipolla serve} in a process of its own. It gets its URL and keys on its input, where no
 * other user sees them, and ends with that input, so that it cannot outlive its parent.
 */
public final class ApplicationProcess implements AutoCloseable {
  /** As many as the most threads of a load, so that the pool is never what limits it. */
  private static final int CONNECTIONS = 256;

  private final Process process;
  private final String url;

  private record Settings(String url, String baseline, String workload, Map<String, String> keys) {}

  ApplicationProcess(
      ScratchResources scratch, String target, Map<String, String> databases, Path workload) {
    Properties keys = scratch.driver().keys();
    Settings settings =
        new Settings(
            Objects.requireNonNull(databases.get(target)),
            databases.values().iterator().next(),
            workload.toAbsolutePath().toString(),
            keys.stringPropertyNames().stream()
                .collect(Collectors.toMap(name -> name, keys::getProperty)));
    ProcessBuilder builder =
        scratch
            .installation()
            .java(List.of("-XX:+UseParallelGC"), ApplicationProcess.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    scratch.driver().setEnvironment(builder);
    try {
      process = builder.start();
      Writer input = process.outputWriter(UTF_8);
      input.write(Json.write(settings).replace("\n", "") + "\n");
      input.flush();
      url = Objects.requireNonNullElse(process.inputReader(UTF_8).readLine(), "it ended");
    } catch (IOException e) {
      throw new RunFailure("Cannot start the application of " + target, e);
    }
    if (!url.startsWith("http://")) {
      close();
      throw new RunFailure("The application of " + target + " did not start: " + url);
    }
  }

  /** Prints the base URL, or what went wrong. */
  public static void main(String[] arguments) {
    PlanRunner.logNothing();
    // Ctrl-C reaches this process too, but its parent still has requests to finish.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> new CompletableFuture<Void>().join()));
    try {
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      Settings settings = Json.parse(Objects.requireNonNull(input.readLine()), Settings.class);
      Properties keys = new Properties();
      keys.putAll(settings.keys());
      Application.Options options =
          new Application.Options(
              new InetSocketAddress("127.0.0.1", 0),
              keys,
              CONNECTIONS,
              Integer.MAX_VALUE,
              () -> ScratchResources.connect(settings.baseline(), keys));
      System.out.println(
          new Application(settings.url(), Workload.read(Path.of(settings.workload())), options)
              .url());
      input.transferTo(Writer.nullWriter());
    } catch (IOException | RuntimeException e) {
      System.out.println(RunFailure.describe(e).replaceAll("\\R", " "));
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  public String url() {
    return url;
  }

  /** The JMeter properties that point a plan's target at this application. */
  public Map<String, String> planProperties(String target) {
    return Map.of(
        Plan.httpProperty(target), url, Plan.pidProperty(target), Long.toString(process.pid()));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
