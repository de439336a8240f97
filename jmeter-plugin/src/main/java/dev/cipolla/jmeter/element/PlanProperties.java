package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.workload.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.jmeter.JMeter;
import org.apache.jmeter.services.FileServer;
import org.apache.jmeter.util.JMeterUtils;

/**
 * Guards the properties that plans read. JMeter ignores a misspelt one, which would switch a
 * threshold off, and logs every one that is given on its command line.
 */
public final class PlanProperties {
  /**
   * The driver's settings that no field has. A connection passes them on, also if they are empty.
   */
  public static final List<String> KEY_SETTINGS =
      List.of(
          "cipolla.masterKey", "cipolla.keyProvider", "cipolla.catalogId", "cipolla.minRevision");

  static final String RMI_PORT = "cipolla.rmi.port";

  private static final String PREFIX = "cipolla.";
  private static final int NEAR = 2;
  private static final Pattern NAME = Pattern.compile("cipolla\\.[\\w.-]+");

  /**
   * Those of the shipped plans. A file of properties may serve them all, so any plan takes them.
   */
  private static final List<String> SHIPPED =
      Stream.of(
              "plain.url",
              "encrypted.url",
              "homomorphic.url",
              "plain.http",
              "encrypted.http",
              "homomorphic.http",
              "plain.pid",
              "encrypted.pid",
              "homomorphic.pid",
              "queries",
              "user",
              "password",
              "keystore",
              "keystorePassword",
              "serverPid",
              "workload",
              "out",
              "target",
              "targets",
              "findKnee",
              "threads",
              "maxThreads",
              "pairTargets",
              "maxPairs",
              "pairPrecision",
              "seconds",
              "warmUp",
              "limit",
              "budget",
              "rate",
              "arrivals",
              "workers",
              "hold",
              "dropAfter",
              "orders",
              "duration",
              "loops",
              "minShare",
              "maxP99",
              "maxErrors",
              "baseline",
              "maxRegression",
              "exitCode",
              "engines",
              "rmi.port")
          .map(name -> PREFIX + name)
          .toList();

  private PlanProperties() {}

  /** Whether a NAME=VALUE of this plugin's holds a password, by its name or within a URL. */
  public static boolean isSecret(String assignment) {
    return assignment.startsWith(PREFIX)
        && !assignment.endsWith("=")
        && !RunFailure.redact(assignment).equals(assignment);
  }

  /** Refuses a secret on the command line, and a name that neither this plan nor ours reads. */
  static void check() {
    refuseLoggedSecrets();
    Set<String> known = new LinkedHashSet<>(SHIPPED);
    known.addAll(KEY_SETTINGS);
    Optional<String> plan = planText();
    plan.ifPresent(text -> NAME.matcher(text).results().forEach(name -> known.add(name.group())));
    // In the GUI the plan may read more than its file shows.
    refuseUnknown(known, plan.isPresent() && JMeter.isNonGUI());
  }

  /** An engine has no plan file, so it can only tell a name that is nearly one of ours. */
  static void checkOnEngine(List<String> targets) {
    refuseLoggedSecrets();
    Set<String> known = new LinkedHashSet<>(SHIPPED);
    known.addAll(KEY_SETTINGS);
    targets.forEach(
        target ->
            Stream.of(".url", ".http", ".pid").forEach(end -> known.add(PREFIX + target + end)));
    refuseUnknown(known, false);
  }

  private static void refuseUnknown(Set<String> known, boolean complete) {
    Properties properties = JMeterUtils.getJMeterProperties();
    for (String name : new TreeSet<>(properties.stringPropertyNames())) {
      if (name.toLowerCase(Locale.ROOT).startsWith(PREFIX)
          && !known.contains(name)
          && !name.equals("cipolla.home")) {
        String nearest =
            Collections.min(known, Comparator.comparingInt(other -> distance(name, other)));
        boolean near = distance(name, nearest) <= NEAR;
        // The driver's own settings are system properties, which show through JMeter's.
        if (near || (complete && properties.containsKey(name))) {
          throw new UsageException(
              "The plan reads no property "
                  + name
                  + ". "
                  + (near ? "Did you mean " + nearest + "?" : "The nearest is " + nearest + "."));
        }
      }
    }
  }

  private static void refuseLoggedSecrets() {
    Matcher given =
        Pattern.compile(
                "(?:^|\\s)(?:-[JGD]\\s*|--\\w+property[=\\s]\\s*)((cipolla\\.[^=\\s]+)=\\S+)")
            .matcher(System.getProperty("sun.java.command", ""));
    while (given.find()) {
      if (isSecret(given.group(1))) {
        throw new UsageException(
            "JMeter has written the password in "
                + given.group(2)
                + " into its log, as it does with every property on its command line."
                + " Delete that log. Then set CIPOLLA_DB_PASSWORD or CIPOLLA_KEYSTORE_PASSWORD, or put the property into a file for -q.");
      }
    }
  }

  private static Optional<String> planText() {
    String name = FileServer.getFileServer().getScriptName();
    Path file = name == null ? null : TestContext.planFolder().resolve(name);
    return file != null && Files.isRegularFile(file)
        ? Optional.of(TextFiles.read(file))
        : Optional.empty();
  }

  private static int distance(String a, String b) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(a.toLowerCase(Locale.ROOT), b.toLowerCase(Locale.ROOT));
  }
}
