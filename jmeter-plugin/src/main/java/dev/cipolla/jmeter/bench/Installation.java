package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.method.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The checkout or the unpacked distribution that the launcher was started from. */
public record Installation(Path root) {
  /** The launcher names the root in the system property {@code cipolla.home}. */
  public static Installation find() {
    String home = System.getProperty("cipolla.home");
    if (home == null) {
      throw new UsageException(
          "Start this command with the cipolla launcher, or set -Dcipolla.home to the project's folder");
    }
    return new Installation(Path.of(home).toAbsolutePath());
  }

  public Path jmeterHome() {
    boolean checkout = Files.exists(root.resolve("pom.xml"));
    return root.resolve(checkout ? "jmeter-plugin/target/jmeter" : "jmeter");
  }

  /** A file below test-plans. */
  public Path testPlans(String name) {
    return root.resolve("test-plans").resolve(name);
  }

  /** A new JVM with this one's class path. */
  public ProcessBuilder java(List<String> options, String mainClass, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(
        List.of("-Dcipolla.home=" + root, "-cp", System.getProperty("java.class.path"), mainClass));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }
}
