package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.method.Findings;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.results.Run;
import dev.cipolla.jmeter.results.TargetResults;
import dev.cipolla.jmeter.workload.HrData;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Generates the HR data, and encrypts a copy for each further target. */
public final class HrTargets {
  public static final String PLAIN = "plain";
  public static final List<String> ALL = List.of(PLAIN, "encrypted", "homomorphic");

  private HrTargets() {}

  /** Returns each target's URL, with plain first. */
  public static Map<String, String> create(
      ScratchResources bench, List<String> names, int employees, long seed, Run run)
      throws SQLException {
    Findings findings = run.findings();
    Databases databases = bench.databases();
    findings.addTargets(List.of(PLAIN));
    findings.progress("Generating " + Format.count(employees) + " employees");
    String plain = databases.create(PLAIN);
    long rows;
    try (Connection connection = bench.connect(plain)) {
      rows =
          HrData.generate(
              connection,
              employees,
              seed,
              done -> {
                bench.interruption().check();
                findings.progress(
                    "Generating "
                        + Format.count(employees)
                        + " employees: "
                        + Format.count(done)
                        + " done");
              });
    }
    long bytes = databases.analyse(plain);
    run.noteSetUp(PLAIN, new TargetResults.SetUp(rows, bytes, null));
    run.noteSetting("Data", Format.count(employees) + " employees, seed " + seed);
    Map<String, String> urls = new LinkedHashMap<>(Map.of(PLAIN, plain));
    for (String name :
        ALL.stream().filter(name -> !name.equals(PLAIN) && names.contains(name)).toList()) {
      if (urls.size() == 1) {
        bench.driver().createKeystore();
      }
      findings.progress("Encrypting the " + name + " target");
      String url = databases.create(name);
      double seconds =
          bench
              .driver()
              .encrypt(plain, url, bench.installation().testPlans("policies/hr-" + name + ".yaml"));
      long size = databases.analyse(url);
      bytes += size;
      findings.addTargets(List.of(name));
      run.noteSetUp(name, new TargetResults.SetUp(rows, size, seconds));
      // That target is there to measure Paillier, whether or not it pays.
      String sums =
          (url.contains("?") ? "&" : url.startsWith("jdbc:h2:") ? ";" : "?")
              + "cipolla.serverSums=always";
      urls.put(name, DriverTool.encrypting(url) + (name.equals("homomorphic") ? sums : ""));
    }
    databases.memoryWarning(bytes).ifPresent(findings::warn);
    return urls;
  }
}
