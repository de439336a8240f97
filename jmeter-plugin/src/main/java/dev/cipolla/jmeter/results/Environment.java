package dev.cipolla.jmeter.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Describes the machine that figures were measured on. */
public final class Environment {
  private Environment() {}

  public static Map<String, String> describe() {
    Map<String, String> facts = new LinkedHashMap<>();
    String model =
        field(Path.of("/proc/cpuinfo"), "model name").orElse(System.getProperty("os.arch"));
    facts.put("Processors", Runtime.getRuntime().availableProcessors() + " × " + model);
    long memory =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    facts.put("Memory", String.format(Locale.ROOT, "%.0f GiB", memory / (double) (1 << 30)));
    facts.put("System", System.getProperty("os.name") + " " + System.getProperty("os.version"));
    facts.put(
        "Java", System.getProperty("java.vm.name") + " " + System.getProperty("java.version"));
    String version = Environment.class.getPackage().getImplementationVersion();
    facts.put("Cipolla", version == null ? "development build" : version);
    return facts;
  }

  /** The value of a "name: value" line in one of Linux's /proc files, where there is one. */
  public static Optional<String> field(Path file, String name) {
    try (Stream<String> lines = Files.lines(file, UTF_8)) {
      return lines
          .filter(line -> line.startsWith(name))
          .findFirst()
          .map(line -> line.substring(line.indexOf(':') + 1).strip());
    } catch (IOException | UncheckedIOException e) {
      return Optional.empty();
    }
  }
}
