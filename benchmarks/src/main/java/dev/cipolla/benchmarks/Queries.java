package dev.cipolla.benchmarks;

import dev.cipolla.jmeter.workload.Feed;
import dev.cipolla.jmeter.workload.Feeds;
import dev.cipolla.jmeter.workload.Workload;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Q7-Q15 through the driver as a share of plain, prepared and with literals; and the cost of
 * connecting.
 */
final class Queries {
  private Queries() {}

  static void run(Lab lab, int employees) throws Exception {
    String plain = lab.hr(employees);
    String encrypted = lab.database();
    lab.encrypt(plain, encrypted, Lab.ENCRYPTED);
    compare(plain, encrypted);
    Connecting.further(plain, Lab.throughDriver(encrypted));
    for (int i = 0; i < 3; i++) {
      lab.java("-Xmx256m", Connecting.class, List.of(plain));
      lab.java("-Xmx256m", Connecting.class, List.of(Lab.throughDriver(encrypted)));
    }
  }

  static List<Feed> feeds(String plain, Stream<String> names) {
    Workload workload = Workload.read(Path.of("test-plans/workloads/hr.yaml"));
    Feeds feeds = new Feeds();
    return names
        .map(name -> feeds.open(workload.query(name), () -> DriverManager.getConnection(plain)))
        .toList();
  }

  static void compare(String plain, String encrypted) throws Exception {
    Lab.analyse(encrypted);
    String driver = Lab.throughDriver(encrypted);
    List<Race.Side> sides =
        List.of(
            new Race.Side(Lab.withServerPrepares(plain), false),
            new Race.Side(Lab.withServerPrepares(driver), false),
            new Race.Side(plain, true),
            new Race.Side(Lab.withServerPrepares(driver), true));
    List<Feed> feeds = feeds(plain, IntStream.rangeClosed(7, 15).mapToObj(number -> "Q" + number));
    double[] logs = new double[3];
    try (Race race = new Race(sides)) {
      race.shares(feeds.get(0));
      Lab.print("      share of plain   literals/prepared: plain   encrypted");
      for (Feed feed : feeds) {
        double[] shares = race.shares(feed);
        double[] row = {shares[1], shares[2], shares[3] / shares[1]};
        Lab.print("%-5s %14.2f %26.2f %11.2f", feed.query().name(), row[0], row[1], row[2]);
        Arrays.setAll(logs, i -> logs[i] + Math.log(row[i]) / feeds.size());
      }
    }
    Lab.print(
        "%-5s %14.2f %26.2f %11.2f",
        "mean", Math.exp(logs[0]), Math.exp(logs[1]), Math.exp(logs[2]));
  }
}
