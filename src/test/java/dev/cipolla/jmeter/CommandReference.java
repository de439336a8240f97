package dev.cipolla.jmeter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Makes docs/commands.md from the help that picocli prints for each command class. It needs only
 * the JDK, so that {@code java} can run this file as it is.
 */
final class CommandReference {
  static final String PAGE = "docs/commands.md";
  static final String REGENERATE = "java src/test/java/dev/cipolla/jmeter/CommandReference.java";

  private static final String MEASURING = "## Measuring\n\n";
  private static final Pattern LISTED = Pattern.compile("(?m)^  ([a-z][a-z-]*) {2,}\\S");

  private final Path root;

  CommandReference(Path root) {
    this.root = root;
  }

  /**
   * Run from the project's root. With "driver" it keeps the page's second half, and so builds less.
   */
  public static void main(String[] arguments) throws IOException {
    CommandReference reference = new CommandReference(Path.of("").toAbsolutePath());
    Path page = Path.of(PAGE);
    if (List.of(arguments).contains("driver")) {
      String old = Files.readString(page);
      Files.writeString(page, reference.driverHalf() + old.substring(old.indexOf(MEASURING)));
    } else {
      Files.writeString(page, reference.page());
    }
  }

  String page() {
    // First, because the launcher then builds all modules at once.
    help("study");
    String overview = help("help");
    List<String> names = new ArrayList<>(listed(overview, "Measuring[^\n]*"));
    // JMeter has a manual of its own.
    names.remove("jmeter");
    return driverHalf() + MEASURING + sections("", names).stripTrailing() + "\n";
  }

  private String driverHalf() {
    String overview = help("help");
    return "# Commands\n\n"
        + ("<!-- Generated. To update it, run: " + REGENERATE + " -->\n\n")
        + "This page holds what `cipolla COMMAND --help` prints.\n\n"
        + block(overview)
        + "## Working with a database\n\n"
        + sections("", listed(overview, "Commands"));
  }

  private String sections(String parent, List<String> names) {
    return names.parallelStream().map(name -> section(parent + name)).collect(Collectors.joining());
  }

  private String section(String command) {
    String help = help(command);
    return ("### " + command + "\n\n" + block(help))
        + sections(command + " ", listed(help, "Commands|Studies"));
  }

  private static String block(String help) {
    return "```text\n" + help.replaceAll("(?m) +$", "").strip() + "\n```\n\n";
  }

  /** The names in the indented list under a heading. */
  private static List<String> listed(String help, String heading) {
    return Pattern.compile("(?m)^(?:" + heading + "):\n((?:  .*\n)+)")
        .matcher(help)
        .results()
        .flatMap(list -> LISTED.matcher(list.group(1)).results())
        .map(name -> name.group(1))
        .toList();
  }

  private String help(String command) {
    List<String> words = new ArrayList<>(List.of(root.resolve("cipolla").toString()));
    words.addAll(List.of(command.split(" ")));
    if (!command.equals("help")) {
      words.add("--help");
    }
    ProcessBuilder builder =
        new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xmx512m");
    try {
      Process process = builder.start();
      String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(String.join(" ", words) + " failed");
      }
      return printed;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
