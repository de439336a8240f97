package dev.cipolla.jmeter.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.jmeter.element.PlanProperties;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.results.Json;
import dev.cipolla.jmeter.results.TargetResults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/** The driver's own commands, each run as a process, as a user would. */
public final class DriverTool {
  private static final String MAIN = "dev.cipolla.cli.Main";

  /** Short commands start faster without the optimising compiler. */
  private static final List<String> BRIEF = List.of("-XX:TieredStopAtLevel=1");

  private final Installation installation;
  private final Interruption interruption;
  private final Path folder;
  private final Map<String, String> environment = new HashMap<>();
  private final Properties keys = new Properties();

  DriverTool(Installation installation, Interruption interruption, Path folder) {
    this.installation = installation;
    this.interruption = interruption;
    this.folder = folder;
  }

  /** The same database through the encrypting driver. */
  public static String encrypting(String url) {
    return "jdbc:cipolla:" + url.substring("jdbc:".length());
  }

  /** Makes a keystore for this run alone. Until then the user's own is used. */
  public void createKeystore() {
    String file = folder.resolve("keys.p12").toString();
    Path passwordFile = folder.resolve("keys.password");
    run(BRIEF, "keygen", "--keystore", file, "--generate-password", passwordFile.toString());
    String password;
    try {
      password = Files.readString(passwordFile).strip();
      Files.delete(passwordFile);
    } catch (IOException e) {
      throw new RunFailure("Cannot read the password of the run's keystore", e);
    }
    environment.putAll(Map.of("CIPOLLA_KEYSTORE", file, "CIPOLLA_KEYSTORE_PASSWORD", password));
    keys.putAll(Map.of("cipolla.keystore", file, "cipolla.keystorePassword", password));
    // An empty value switches off what the user has set for a real database.
    for (String name : PlanProperties.KEY_SETTINGS) {
      environment.put(
          name.replaceAll("[A-Z]", "_$0").replace('.', '_').toUpperCase(Locale.ROOT), "");
      keys.put(name, "");
    }
  }

  /** The driver settings that open this run's keystore; empty if it has none. */
  public Properties keys() {
    return (Properties) keys.clone();
  }

  /** Copies a plain database into an empty one, and returns how many seconds that took. */
  public double encrypt(String from, String to, Path policy, List<String> options) {
    long start = System.nanoTime();
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "encrypt",
                "--from",
                plain(from),
                "--to",
                plain(to),
                "--policy",
                policy.toString()));
    arguments.addAll(options);
    run(List.of("-XX:+UseParallelGC"), arguments.toArray(String[]::new));
    return (System.nanoTime() - start) / 1e9;
  }

  /** Asks where a statement runs. The URL may be the ordinary or the encrypting one. */
  public TargetResults.Placement explain(String url, String sql) {
    return Json.parse(
        run(BRIEF, "explain", "--db", plain(url), "--json", sql), TargetResults.Placement.class);
  }

  /** The protected columns of a database with their words, a line each. */
  String policy(String url) {
    return Json.parse(run(BRIEF, "audit", "--db", plain(url), "--json"), Audit.class)
        .columns()
        .stream()
        .filter(column -> !column.plain())
        .map(column -> column.name() + ": " + column.policy())
        .collect(Collectors.joining("\n"));
  }

  private record Audit(List<Column> columns) {}

  private record Column(String name, boolean plain, List<String> policy) {}

  private static String plain(String url) {
    return url.replaceFirst("^jdbc:cipolla:", "jdbc:");
  }

  /** Gives a process this run's keystore in place of the user's own settings, if it has one. */
  void setEnvironment(ProcessBuilder builder) {
    if (!environment.isEmpty()) {
      builder.environment().remove("CIPOLLA_POLICY");
      builder.environment().putAll(environment);
    }
  }

  private String run(List<String> options, String... arguments) {
    Path output = folder.resolve("command.out");

    ProcessBuilder builder =
        installation
            .javaWithHiddenArguments(options, MAIN, folder.resolve("command.args"), arguments)
            .redirectOutput(output.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    setEnvironment(builder);

    int code = interruption.run(builder);
    try {
      String printed = new String(Files.readAllBytes(output), UTF_8);
      if (code != 0) {
        throw new RunFailure(
            ("cipolla " + arguments[0] + " failed with exit code " + code + ". " + printed)
                .strip());
      }
      return printed;
    } catch (IOException e) {
      throw new RunFailure("Cannot read the output of cipolla " + arguments[0], e);
    }
  }
}
