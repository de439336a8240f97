package dev.cipolla.jmeter;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every shipped plan in an unmodified JMeter, on databases that {@code bench --serve} keeps. */
class PlansIT {
  private static final String BRIEF =
      "findKnee=false threads=2 seconds=0.02 warmUp=0 limit=0.1 workers=3 hold=0.03 duration=600 loops=3000";

  private static final Path SAVED = Path.of("resources/saved").toAbsolutePath();

  @TempDir static Path shared;
  private static Cipolla databases;
  private static Path properties;

  @TempDir Path folder;

  @BeforeAll
  static void serve() throws Exception {
    databases =
        Cipolla.start(shared, "bench --serve --via http --employees 300 --targets encrypted");
    properties = Path.of(databases.await("jmeter -q (.*) -t").group(1));
  }

  @AfterAll
  static void stop() {
    databases.close();
    assertThat(properties).doesNotExist();
  }

  private static String options(String prefix, String settings) {
    return Arrays.stream(settings.split(" "))
        .map(setting -> prefix + "cipolla." + setting)
        .collect(Collectors.joining(" "));
  }

  private Cipolla headless(Path plan, String more) throws IOException {
    return Cipolla.stockJMeter(
        folder, ("-n " + options("-J", BRIEF) + " " + more).strip(), "-q", properties, "-t", plan);
  }

  private JsonNode encrypted() throws IOException {
    return Cipolla.results(folder.resolve("cipolla-results")).at("/targets/encrypted");
  }

  @ParameterizedTest
  @CsvSource({
    "single-queries.jmx, '', /queries/Q1/throughput /queries/Q7/throughput /queries/Q18/share/value",
    "pairs.jmx, '', /pairs/35/expected /predictors/mean",
    "http.jmx, '', /queries/Q7/share/value /queries/Q18/samples /mixes/0/actual/throughput",
    "erp-mix.jmx, '', /mixes/0/expected/value /mixes/0/weights/Q16 /queries/Q16/samples",
    "open-load.jmx, -Jcipolla.rate=200, /openLoads/8/figures/latency/p99/value",
    "start-up.jmx, '', /startUp/1/randomOverFixed/value /randomPenalty/value",
    "ordinary-threads.jmx, '', /queries/Q7/throughput /mixes/0/expected/value /mixes/0/weights/Q7"
  })
  void aPlanRunsHeadless(String plan, String more, String figures) throws Exception {
    headless(Cipolla.plan(plan), more).exitsWith(0);

    for (String figure : figures.split(" ")) {
      assertThat(encrypted().at(figure).asDouble()).as(figure).isNotZero();
    }
    assertThat(folder.resolve("jmeter.log")).content().doesNotContain(" ERROR ");
  }

  /** The files in resources/saved stand for what users have saved: never change them. */
  @ParameterizedTest
  @CsvSource({
    "erp-mix.jmx, /mixes/0/expected/value",
    "open-load.jmx, /openLoads/8/figures/latency/p99/value",
    "start-up.jmx, /startUp/1/randomOverFixed/value"
  })
  void aSavedPlanStillRuns(String plan, String figure) throws Exception {
    headless(
            SAVED.resolve(plan),
            "-Jcipolla.rate=200 -Jcipolla.workload=" + Cipolla.plan("workloads/hr.yaml"))
        .exitsWith(0);

    assertThat(encrypted().at(figure).asDouble()).isPositive();
  }

  @Test
  void noPasswordReachesAnythingThatARunWrites() throws Exception {
    List<String> passwords =
        Pattern.compile("(?i)password\\\\?=(\\w+)")
            .matcher(Files.readString(properties))
            .results()
            .map(match -> match.group(1))
            .toList();

    headless(
            Cipolla.plan("erp-mix.jmx"),
            "-l run.jtl -Jjmeter.save.saveservice.output_format=xml"
                + " -Jjmeter.save.saveservice.samplerData=true -Jjmeter.save.saveservice.response_data=true")
        .exitsWith(0);

    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(passwords)
            .as("%s", file)
            .hasSizeGreaterThan(2)
            .noneMatch(Files.readString(file)::contains);
      }
    }
  }

  @Test
  void aMissedThresholdGivesExitCode1AndKeepsJMetersOwnOutput() throws Exception {
    Path workload =
        Files.writeString(
            folder.resolve("w.yaml"),
            "queries:\n  jobs: SELECT * FROM jobs\n  places: SELECT city FROM locations\n");

    headless(
            Cipolla.plan("workload.jmx"),
            "-l run.jtl -e -o dashboard -Jcipolla.maxP99=0.000001 -Jcipolla.workload=" + workload)
        .exitsWith(1);

    assertThat(encrypted().at("/mixes/0/weights").fieldNames())
        .toIterable()
        .containsExactly("jobs", "places");
    assertThat(folder.resolve("cipolla-results/junit.xml"))
        .content()
        .contains("name=\"jobs p99\"><failure");
    assertThat(folder.resolve("run.jtl")).content().contains("jobs (plain)", "places (encrypted)");
    assertThat(folder.resolve("dashboard/statistics.json")).content().contains("jobs (encrypted)");
  }

  @Test
  void withoutDatabasesAPlanSaysWhatToDo() throws Exception {
    assertThat(
            Cipolla.start(
                    folder, "jmeter -n -Jjmeterengine.nongui.port=0 -t", Cipolla.plan("pairs.jmx"))
                .exitsWith(1))
        .contains("bench --serve");
  }

  @Test
  void twoRemoteEnginesWorkInStepAndAnUnexpectedOneIsRefused() throws Exception {
    Cipolla.start(
            folder,
            List.of(Path.of(System.getProperty("java.home"), "bin", "keytool").toString()),
            "-genkeypair -keyalg EC -alias rmi -keystore rmi_keystore.jks -storetype JKS -storepass changeit -keypass changeit -dname CN=test")
        .exitsWith(0);
    Path workload =
        Files.writeString(
            folder.resolve("w.yaml"),
            """
            queries:
              add:
                parameters: {id: {sequence: 1000}}
                sql: INSERT INTO regions VALUES (:id, 'x')
                after: DELETE FROM regions WHERE region_id = :id
            """);
    int[] ports = {freePort(), freePort()};
    try (Cipolla first = engine(ports[0]);
        Cipolla second = engine(ports[1])) {
      first.await("Created remote object");
      second.await("Created remote object");
      String line =
          "-n -R 127.0.0.1:"
              + ports[0]
              + ",127.0.0.1:"
              + ports[1]
              + " "
              + options("-G", BRIEF + " workload=" + workload)
              + " -t "
              + Cipolla.plan("workload.jmx");

      Cipolla.stockJMeter(folder, line + " -Jcipolla.engines=2 -l run.jtl").exitsWith(0);

      JsonNode add = encrypted().at("/queries/add");
      List<String> samples =
          Files.readAllLines(folder.resolve("run.jtl")).stream()
              .filter(sample -> sample.contains("add (encrypted)"))
              .toList();
      assertThat(add.get("samples").asInt() + add.at("/startUp/samples").asInt())
          .isEqualTo(samples.size());
      assertThat(samples)
          .anyMatch(s -> s.contains(":" + ports[0] + "-"))
          .anyMatch(s -> s.contains(":" + ports[1] + "-"));

      Cipolla.stockJMeter(
              folder,
              line.replace("workload.jmx", "http.jmx")
                      .replace(workload.toString(), Cipolla.plan("workloads/hr.yaml").toString())
                  + " -Jcipolla.engines=2 -Gcipolla.queries=Q7")
          .exitsWith(0);
      assertThat(encrypted().at("/database/url").asText()).startsWith("http://");
      assertThat(Cipolla.results(folder.resolve("cipolla-results")).get("targets")).hasSize(2);

      assertThat(Cipolla.stockJMeter(folder, line).exitsWith(1)).contains("-Jcipolla.engines=N");
    }
  }

  private Cipolla engine(int port) throws IOException {
    return Cipolla.stockJMeter(
        folder, "-s -Jserver_port=" + port + " -j engine-" + port + ".log -q", properties);
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "-Jcipolla.minshare=3, Did you mean cipolla.minShare?",
    "-Jcipolla.encryptd.url=jdbc:h2:mem:x, Did you mean cipolla.encrypted.url?",
    "-Jcipolla.keystorePassword=logged, CIPOLLA_KEYSTORE_PASSWORD"
  })
  void aMisspeltOrLoggedPropertyFailsTheRun(String option, String message) throws Exception {
    assertThat(headless(Cipolla.plan("pairs.jmx"), option).exitsWith(1)).contains(message);
  }

  @Test
  void theLauncherKeepsAPasswordOutOfTheLog() throws Exception {
    Files.writeString(folder.resolve("w.yaml"), "queries: {one: [SELECT 1, SELECT 2]}");
    Cipolla.start(
            folder,
            "jmeter -n -Jjmeterengine.nongui.port=0 -Jcipolla.workload=w.yaml "
                + options("-J", BRIEF),
            "-Jcipolla.plain.url=jdbc:h2:mem:x;PASSWORD=hunter2",
            "-t",
            Cipolla.plan("workload.jmx"))
        .exitsWith(0);
    for (String file : List.of("jmeter.log", "cipolla-results/results.json")) {
      assertThat(folder.resolve(file)).content().doesNotContain("hunter2");
    }
  }
}
