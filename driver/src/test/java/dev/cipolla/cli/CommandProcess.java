package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;

/**
 * A shell in which {@code cipolla} starts a new JVM, for what depends on a process's environment.
 */
record CommandProcess(Path folder, Map<String, String> environment) {
  private static final String COMMAND =
      "cipolla() { \"$JAVA\" -Xmx256m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC dev.cipolla.cli.Main \"$@\"; }\n";

  /** Runs the lines up to the first that fails, and gives all that they print. */
  String run(int expectedCode, String script) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-ec", COMMAND + script)
            .directory(folder.toFile())
            .redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("CIPOLLA_"));
    builder.environment().putAll(environment);
    builder
        .environment()
        .put("JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    Process process = builder.start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isEqualTo(expectedCode);
    return output;
  }
}
