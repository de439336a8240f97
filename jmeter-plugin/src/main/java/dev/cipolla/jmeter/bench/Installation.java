package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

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

  /**
   * As {@link #java}, for arguments that may hold a password, since every user of the machine can
   * read a process's command line. They go through a file, which must be in a private folder.
   */
  ProcessBuilder javaWithHiddenArguments(
      List<String> options, String mainClass, Path file, String... arguments) {
    List<String> lines =
        Stream.concat(Stream.of(mainClass), Stream.of(arguments))
            .map(Installation::quoted)
            .toList();
    try {
      // The launcher reads the file as it does its command line, in the system's encoding.
      Files.write(file, lines, Charset.forName(System.getProperty("native.encoding")));
    } catch (IOException e) {
      throw new RunFailure("Cannot write " + file, e);
    }
    return java(options, "@" + file);
  }

  private static String quoted(String argument) {
    return '"'
        + argument.replaceAll("[\"\\\\]", "\\\\$0").replace("\n", "\\n").replace("\r", "\\r")
        + '"';
  }
}
