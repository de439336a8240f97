package dev.cipolla.jmeter.cli;

import dev.cipolla.jmeter.bench.Installation;
import dev.cipolla.jmeter.bench.ScratchResources;
import dev.cipolla.jmeter.bench.ScratchTargets;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.results.Run;
import dev.cipolla.jmeter.web.Site;
import dev.cipolla.jmeter.workload.HrData;
import dev.cipolla.jmeter.workload.OrdersData;
import dev.cipolla.jmeter.workload.TextFiles;
import dev.cipolla.jmeter.workload.Workload;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which databases bench measures: generated ones, copies of a user's own, or given ones. */
final class DataOptions {
  private static final List<String> HR_TARGETS =
      List.of(ScratchTargets.PLAIN, "encrypted", "homomorphic");

  @Option(
      names = "--db",
      paramLabel = "URL",
      description =
          "A MySQL, PostgreSQL or Oracle server, on which bench creates and removes its own databases. Default: a temporary H2. With --workload, the plain database to copy, or for applications to sample from.")
  @Nullable String server;

  @Option(
      names = "--suite",
      paramLabel = "NAME",
      description = "hr, the default, or orders: order entry with TPC-C's schema and transactions.")
  @Nullable String suite;

  @Option(
      names = "--employees",
      paramLabel = "N",
      description = "For hr. Default: 10000 on H2, 100000 with --db.")
  @Nullable Integer employees;

  @Option(names = "--warehouses", paramLabel = "N", description = "For orders. Default: 1.")
  @Nullable Integer warehouses;

  @Option(
      names = "--shrink",
      paramLabel = "N",
      description =
          "For orders: have N times fewer items, customers and orders. Default: 10 on H2, 1 with --db.")
  @Nullable Integer shrink;

  @Option(names = "--seed", paramLabel = "N", description = "For the generated data. Default: 1.")
  long seed = 1;

  @Option(
      names = "--targets",
      split = ",",
      paramLabel = "NAME",
      description = "For hr: some of plain, encrypted and homomorphic. Plain is always measured.")
  List<String> hrTargets = new ArrayList<>();

  @Option(
      names = {"--workload", "--requests"},
      paramLabel = "FILE",
      description =
          "Your own queries, to run on copies of --db or on each --target; or the requests to your own application.")
  @Nullable Path workloadFile;

  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description =
          "Measure a copy that is encrypted under this policy. Repeat it to compare policies.")
  List<Path> policyFiles = new ArrayList<>();

  @Option(
      names = "--skip-unsupported",
      description = "Leave out of the copies what encrypt cannot carry over.")
  boolean skipUnsupported;

  @Option(
      names = "--target",
      paramLabel = "NAME=URL",
      description =
          "A database for --workload, or the base URL of an application; repeat it. The first is the baseline.")
  List<String> ownTargets = new ArrayList<>();

  /** Checks how the options go together, and returns the targets' names. */
  List<String> check() {
    require(suite == null || suite.matches("hr|orders"), "--suite takes hr or orders");
    boolean copies = server != null && !policyFiles.isEmpty();
    require(
        workloadFile == null ? ownTargets.isEmpty() : copies || !ownTargets.isEmpty(),
        "--workload and --target NAME=URL go together, or --workload, --db and --policy");
    require(
        ownTargets.isEmpty() || ((server == null || hasApplications()) && policyFiles.isEmpty()),
        "--db and --policy make copies, so they cannot go with --target");
    require(workloadFile == null || suite == null, "Give --suite or --workload, not both");
    require(
        isHr() || (employees == null && hrTargets.isEmpty()),
        "--employees and --targets are for the HR data");
    require(
        isOrders() || (warehouses == null && shrink == null),
        "--warehouses and --shrink go with --suite orders");
    require(
        HR_TARGETS.containsAll(hrTargets) && (hrTargets.isEmpty() || policyFiles.isEmpty()),
        "--targets takes some of "
            + String.join(",", HR_TARGETS)
            + ", and cannot go with --policy");
    require(
        server == null || !server.startsWith("jdbc:cipolla:"),
        "--db takes an ordinary URL, without cipolla:");
    require(
        !isOrders() || server == null || !server.startsWith("jdbc:oracle:"),
        "--suite orders runs on H2, MySQL, MariaDB and PostgreSQL");
    policyFiles.forEach(TextFiles::read);
    if (isHr()) {
      HrData.checkSize(employees());
    } else if (isOrders()) {
      orders();
    }
    return ownTargets.isEmpty()
        ? Stream.concat(Stream.of(ScratchTargets.PLAIN), policies(Path.of("")).keySet().stream())
            .toList()
        : List.copyOf(given().keySet());
  }

  /** Whether the targets are web applications that are running. */
  boolean hasApplications() {
    return ownTargets.stream().anyMatch(target -> target.matches("[^=]*=https?:.*"));
  }

  Map<String, Site> applications() {
    Map<String, Site> sites = new LinkedHashMap<>();
    if (hasApplications()) {
      given().forEach((name, url) -> sites.put(name, new Site(name, url)));
    }
    return sites;
  }

  boolean isOrders() {
    return "orders".equals(suite);
  }

  /** Null for the HR suite, whose plans name their own. */
  @Nullable Path workload(Installation installation) {
    return isOrders() ? installation.testPlans("workloads/orders.yaml") : workloadFile;
  }

  /** The server for scratch databases; null for a private H2, which takes copies of H2 too. */
  @Nullable String scratchServer() {
    return server != null && workloadFile != null && server.startsWith("jdbc:h2:") ? null : server;
  }

  /** Makes the targets that are not given, and returns the URLs of all by name. */
  Map<String, String> targets(ScratchResources scratch, Workload workload, Run run)
      throws SQLException {
    if (hasApplications()) {
      // Parameters are sampled from the baseline's database.
      return server == null ? Map.of() : Map.of(given().keySet().iterator().next(), server);
    }
    if (!ownTargets.isEmpty()) {
      return given();
    }
    ScratchTargets targets =
        new ScratchTargets(
            scratch,
            run,
            policies(scratch.installation().testPlans("policies")),
            skipUnsupported ? List.of("--skip-unsupported") : List.of());
    if (workloadFile != null) {
      return targets.copy(Objects.requireNonNull(server), workload.queries().values());
    }
    if (isOrders()) {
      OrdersData.Size size = orders();
      run.noteSetting(
          "Suite",
          "Derived from the TPC-C specification. This is no audited TPC result, and cannot be compared with one.");
      return targets.generate(
          size + ", seed " + seed,
          (connection, progress) -> OrdersData.generate(connection, size, seed, progress));
    }
    return targets.generate(
        Format.count(employees()) + " employees, seed " + seed,
        (connection, progress) -> HrData.generate(connection, employees(), seed, progress));
  }

  /** One policy makes the target "encrypted", and several are named after their files. */
  private Map<String, Path> policies(Path shipped) {
    Map<String, Path> policies = new LinkedHashMap<>();
    for (Path file : policyFiles) {
      String name =
          policyFiles.size() == 1
              ? "encrypted"
              : file.getFileName()
                  .toString()
                  .replaceFirst("\\.ya?ml$", "")
                  .replaceAll("[^\\w-]", "_");
      policies.put(
          name.equals(ScratchTargets.PLAIN) || policies.containsKey(name)
              ? name + "-" + (policies.size() + 1)
              : name,
          file);
    }
    if (policyFiles.isEmpty() && isOrders()) {
      policies.put("encrypted", shipped.resolve("orders.yaml"));
    } else if (policyFiles.isEmpty()) {
      HR_TARGETS.stream()
          .skip(1)
          .filter(name -> hrTargets.isEmpty() || hrTargets.contains(name))
          .forEach(name -> policies.put(name, shipped.resolve("hr-" + name + ".yaml")));
    }
    return policies;
  }

  private Map<String, String> given() {
    Map<String, String> urls = new LinkedHashMap<>();
    for (String target : ownTargets) {
      String[] parts = target.split("=", 2);
      require(
          target.matches(hasApplications() ? "[\\w-]+=https?:.*" : "[\\w-]+=jdbc:.*")
              && urls.put(parts[0], parts[1]) == null,
          "Each --target is NAME=jdbc:..., or each is NAME=http://..., with its own name of letters, digits, _ and -");
    }
    return urls;
  }

  private boolean isHr() {
    return workloadFile == null && !isOrders();
  }

  private int employees() {
    return employees != null ? employees : server == null ? 10_000 : 100_000;
  }

  private OrdersData.Size orders() {
    return new OrdersData.Size(
        Objects.requireNonNullElse(warehouses, 1),
        shrink != null ? shrink : server == null ? 10 : 1);
  }

  static void require(boolean holds, String message) {
    if (!holds) {
      throw new UsageException(message);
    }
  }
}
