package dev.cipolla.jmeter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cipolla.testkit.ServerPrograms;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A run of the launcher, or of the assembled JMeter, with its output in a file. */
record Cipolla(Process process, Path log) implements AutoCloseable {
  static final Path ROOT = Path.of(System.getProperty("project.root"));
  static final Path JMETER = ROOT.resolve("jmeter-plugin/target/jmeter");

  /** Short runs start faster without the optimising compiler. */
  private static final String QUICK_JVM = "-XX:TieredStopAtLevel=1";

  private static final Duration PATIENCE = Duration.ofMinutes(6);

  /** Starts the launcher in a folder. The line is split at spaces, and further words are not. */
  static Cipolla start(Path folder, String line, Object... more) throws IOException {
    return start(folder, List.of(ROOT.resolve("cipolla").toString()), line, more);
  }

  /** Starts JMeter as its own script does, with the drivers as a user would add them. */
  static Cipolla stockJMeter(Path folder, String line, Object... more) throws IOException {
    Path driver = ROOT.resolve("driver/target");
    return start(
        folder,
        List.of(
            java(),
            QUICK_JVM,
            "-Djava.rmi.server.hostname=127.0.0.1",
            "-jar",
            JMETER.resolve("bin/ApacheJMeter.jar").toString(),
            "-Juser.classpath="
                + driver.resolve("cipolla-driver.jar")
                + File.pathSeparator
                + driver.resolve("lib"),
            "-Jjmeterengine.nongui.port=0"),
        line,
        more);
  }

  static Cipolla start(Path folder, List<String> program, String line, Object... more)
      throws IOException {
    List<String> command = new ArrayList<>(program);
    command.addAll(List.of(line.split(" ")));
    Arrays.stream(more).map(Object::toString).forEach(command::add);
    Path log = Files.createTempFile(folder, "output", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("JAVA_OPTS", QUICK_JVM);
    // A study starts the mysqld that it finds on PATH.
    ServerPrograms.findMySql()
        .ifPresent(
            mysqld ->
                builder
                    .environment()
                    .merge(
                        "PATH",
                        mysqld.getParent().toString(),
                        (path, first) -> first + File.pathSeparator + path));
    return new Cipolla(builder.start(), log);
  }

  static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  static Path plan(String name) {
    return ROOT.resolve("test-plans").resolve(name);
  }

  static JsonNode results(Path folder) throws IOException {
    return new ObjectMapper().readTree(folder.resolve("results.json").toFile());
  }

  /** Waits for the end, checks the exit code, and returns the output. */
  String exitsWith(int code) throws IOException, InterruptedException {
    try (Cipolla running = this) {
      assertThat(running.process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
          .as("ended:%n%s", output())
          .isTrue();
      assertThat(process.exitValue()).as("exit code of:%n%s", output()).isEqualTo(code);
      return output();
    }
  }

  /** Waits until the output matches, and returns the match. */
  Matcher await(String regex) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      boolean alive = process.isAlive();
      Matcher match = Pattern.compile(regex).matcher(output());
      if (match.find()) {
        return match;
      }
      assertThat(alive && Instant.now().isBefore(deadline))
          .as("waiting for %s in:%n%s", regex, output())
          .isTrue();
      Thread.sleep(50);
    }
  }

  String output() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
