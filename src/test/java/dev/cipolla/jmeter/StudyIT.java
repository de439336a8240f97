package dev.cipolla.jmeter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.cipolla.testkit.MissingServer;
import dev.cipolla.testkit.ServerPrograms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs each study at a tiny size, all at once, and checks its arithmetic but not its times. */
class StudyIT {
  private static final Map<String, Cipolla> RUNS = new HashMap<>();

  @TempDir static Path folder;

  @BeforeAll
  static void startStudies() throws Exception {
    start("layouts", "--rows 100 --rounds 2");
    start(
        "paillier",
        "--key-bits 1024 --noise-bits 6 --scheme1-noise-bits 4 --seconds 0.01 --threads 2");
    start("order", "--values 200 --photos 100 --payrolls 2 --seconds 0.01 --round-trip 2");
    start("pope", "--photos 200 --capacities 4,10000000");
    start("fhe", "--parameters TOY --budget 0 --seconds 0.01");
    start(
        "tde",
        "--sizes 100,300 --rounds 2 --seconds 0.01",
        "--target",
        "own=jdbc:h2:" + folder.resolve("own"),
        "--set-up",
        "own=CREATE TABLE seen_{table} (x INT)",
        "--driver-jar",
        Path.of(
            Class.forName("org.hsqldb.jdbc.JDBCDriver")
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI()),
        "--target",
        "a=jdbc:hsqldb:mem:a",
        "--target",
        "b=jdbc:hsqldb:mem:b",
        "--size",
        "b=SELECT 10 * COUNT(*) FROM {table}");
  }

  @AfterAll
  static void stopStudies() {
    RUNS.values().forEach(Cipolla::close);
  }

  /** Paillier keys are slow to make without the optimising compiler. */
  private static void start(String name, String options, Object... more) throws IOException {
    RUNS.put(
        name,
        Cipolla.start(
            folder,
            List.of("env", "JAVA_OPTS=", Cipolla.ROOT.resolve("cipolla").toString()),
            "study " + name + " " + options,
            more));
  }

  private static JsonNode results(String name, String reportSays) throws Exception {
    RUNS.get(name).exitsWith(0);
    Path out = folder.resolve("cipolla-results").resolve(name);
    assertThat(Files.readString(out.resolve("report.html")))
        .contains(reportSays, "other hardware")
        .doesNotContain("NaN", "null");
    assertThat(Files.readString(out.resolve("summary.md"))).contains("| --: |");
    return Cipolla.results(out).get("results");
  }

  private static void assertRatio(JsonNode ratio, double above, double below) {
    assertThat(ratio.doubleValue()).isPositive().isCloseTo(above / below, withinPercentage(1e-6));
  }

  private static double at(JsonNode node, String pointer) {
    return node.requiredAt(pointer).doubleValue();
  }

  @Test
  void layoutsAreRelativeToTheirOwnSuitesPlainTable() throws Exception {
    JsonNode layouts = results("layouts", "No layer changed").get("layouts");
    assertThat(layouts).hasSize(24);
    for (JsonNode row : layouts) {
      JsonNode plain = layouts.get(6 * (row.get("suite").intValue() - 1));
      assertRatio(row.get("storageFactor"), at(row, "/bytes"), at(plain, "/bytes"));
      assertRatio(
          row.at("/readWriteRatio/value"),
          at(row, "/operations/EQUAL/millis/value"),
          at(row, "/operations/INSERT/millis/value"));
      row.get("operations")
          .fieldNames()
          .forEachRemaining(
              operation -> {
                String millis = "/operations/" + operation + "/millis/value";
                assertRatio(
                    row.at("/operations/" + operation + "/relativeTime/value"),
                    at(row, millis),
                    at(plain, millis));
              });
    }
    // The third suite: a key, its class, and whether EQUAL, RANGE and SUM ran on the server.
    assertThat(
            IntStream.range(14, 18)
                .mapToObj(layouts::get)
                .map(
                    row ->
                        Stream.of(
                                "/layout",
                                "/primaryKey",
                                "/security",
                                "/operations/EQUAL/onServer",
                                "/operations/RANGE/onServer",
                                "/operations/SUM/onServer")
                            .map(field -> row.at(field).asText())
                            .collect(Collectors.joining(" "))))
        .containsExactly(
            "DET, OPE, HOM true partially secure true true true",
            "DET, RND, HOM true secure true false true",
            "RND, OPE, HOM false partially secure true true true",
            "RND, RND, HOM false secure false false true");
  }

  @Test
  void paillierTimesEveryStepOfBothSchemesBesideTheDrivers() throws Exception {
    JsonNode results = results("paillier", "Table 4");
    assertThat(results.get("keys"))
        .hasSize(2)
        .allSatisfy(
            key ->
                assertThat(key.get("steps"))
                    .hasSize(6)
                    .allSatisfy(step -> assertThat(at(step, "/perSecond/value")).isPositive()));
    // Five of 64 can be drawn in 10,424,128 ways.
    assertThat(results.at("/keys/0/steps").findValuesAsText("bits"))
        .containsExactly("80", "80", "80", "23", "23", "23");
    assertThat(results.at("/keys/0/noiseTables").findValuesAsText("factors"))
        .containsExactly("5", "8", "10", "16");
    assertThat(at(results, "/cipolla/bits")).isEqualTo(3072);
    assertThat(at(results, "/cipolla/security/bits")).isEqualTo(128);
  }

  @Test
  void orderKeepsThePapersProportions() throws Exception {
    JsonNode results = results("order", "not fully homomorphic");
    assertThat(at(results, "/company/valuesIn")).isEqualTo(200);
    assertThat(at(results, "/company/valuesOut")).isEqualTo(200 * 41_500 / 50_000);
    assertThat(results.at("/company/selections")).hasSize(7);
    assertThat(at(results, "/photos/inserts/rows")).isEqualTo(100);
    assertThat(at(results, "/photos/queries/requests")).isEqualTo(10);
    assertThat(
            results.at("/photos/stages").findValues("queries").stream()
                .mapToDouble(stage -> at(stage, "/cipollaMillis"))
                .sum())
        .isCloseTo(at(results, "/photos/queries/cipollaMillis"), withinPercentage(1e-6));
    assertThat(results.findParents("relativeTime"))
        .hasSizeGreaterThan(30)
        .allSatisfy(
            times ->
                assertRatio(
                    times.at("/relativeTime/value"),
                    at(times, "/cipollaMillis"),
                    at(times, "/plainMillis")));
    assertThat(at(results, "/company/boldyreva/decryptMillis")).isPositive();
    // Forty inserts, each of at least the round trip.
    assertThat(
            List.of(
                "/company/fill/plainMillis",
                "/company/fill/cipollaMillis",
                "/company/boldyreva/fillMillis"))
        .allMatch(time -> at(results, time) >= 40 * 2);
    assertThat(at(results, "/boldyreva/bytes")).isEqualTo(8);
    assertThat(at(results, "/cipolla/bytes")).isEqualTo(32 + 28);
  }

  @Test
  void popeCountsWhatEachStoreMovesAndLeavesUnordered() throws Exception {
    JsonNode results = results("pope", "deserve a policy word");
    JsonNode stores = results.get("random");
    assertThat(stores.findValuesAsText("name"))
        .containsExactly("plain", "order", "buckets", "[]", "POPE, L = 4", "POPE, L = 10,000,000");
    assertThat(stores.findValuesAsText("unordered"))
        .startsWith("0.0", "0.0")
        .endsWith("1.0")
        .element(3)
        .isEqualTo("1.0");
    assertThat(at(stores, "/2/unorderedDifferent")).isBetween(0.1, 0.2);
    assertThat(at(stores, "/4/unordered")).isLessThan(at(results, "/fixed/4/unordered"));
    assertThat(at(stores, "/4/insert/roundTrips")).isEqualTo(1);
    assertThat(at(results, "/fixed/5/query/roundTrips")).isEqualTo(2);
    assertThat(at(stores, "/4/query/roundTrips")).isGreaterThan(5);
    assertThat(at(stores, "/3/query/bytes")).isGreaterThan(at(stores, "/1/query/bytes"));
  }

  @Test
  void fheDecryptsWhatItRanAndMarksTheRest() throws Exception {
    MissingServer.require(
        Optional.ofNullable(System.getenv("CIPOLLA_PYTHON")),
        "Set CIPOLLA_PYTHON to a Python that has OpenFHE");
    JsonNode results = results("fhe", "protect nothing");
    JsonNode circuits = results.get("circuits");
    assertThat(circuits).hasSize(14);
    assertThat(at(circuits, "/0/decrypted"))
        .isEqualTo(at(circuits, "/0/operands/0") + at(circuits, "/0/operands/1"));
    assertThat(circuits.findValuesAsText("extrapolated")).containsOnlyOnce("false");
    assertThat(circuits.findValues("decrypted")).hasSize(1);
    assertRatio(
        results.get("gateMillis"), 1000 * at(circuits, "/13/seconds"), at(circuits, "/13/gates"));
    assertThat(at(results, "/driver/Payroll/answer")).isEqualTo(at(circuits, "/13/expected"));
    assertThat(at(results, "/paillier/Subtraction/answer")).isEqualTo(at(circuits, "/5/expected"));
    assertThat(at(results, "/driver/Payroll/bytes")).isPositive();
  }

  @Test
  void tdeMeasuresAnEncryptedTablespaceAndATargetOfTheUsers() throws Exception {
    ServerPrograms.mySql();
    JsonNode results = results("tde", "block_encryption_mode");
    JsonNode targets = results.get("targets");
    assertThat(targets.fieldNames())
        .toIterable()
        .containsExactly("plain", "tde", "cipolla", "own", "a", "b");
    assertThat(targets.findValuesAsText("baseline"))
        .containsExactly("plain", "plain", "plain", "plain", "a", "a");
    assertThat(targets.get("a").has("bytes")).isFalse();
    assertThat(at(targets, "/b/bytes")).isEqualTo(6000);
    assertThat(targets.findValuesAsText("tablespaceEncrypted"))
        .containsExactly("false", "true", "false");
    assertThat(at(targets, "/tde/storageFactor")).isEqualTo(1);
    assertThat(at(targets, "/cipolla/storageFactor")).isGreaterThan(2);
    for (JsonNode target : targets) {
      for (String cell :
          List.of("/operations/SELECT/0", "/operations/INSERT/1", "/operations/DELETE/1")) {
        double millis = at(target, cell + "/millis/value");
        assertRatio(
            target.at(cell + "/relativeTime/value"),
            millis,
            at(targets, "/" + target.get("baseline").asText() + cell + "/millis/value"));
        assertRatio(
            target.at(cell + "/megabytesPerSecond"),
            at(target, cell + "/rows") * at(results, "/bytesPerRow"),
            millis / 1000 * 1024 * 1024);
      }
    }
    assertThat(results.get("ciphers").findValuesAsText("cipher"))
        .containsExactly("AES-128", "AES-192", "AES-256", "3DES");
    try (Connection own = DriverManager.getConnection("jdbc:h2:" + folder.resolve("own"));
        ResultSet tables =
            own.createStatement()
                .executeQuery(
                    "SELECT LISTAGG(table_name, ' ') WITHIN GROUP (ORDER BY table_name) FROM information_schema.tables WHERE table_schema = 'PUBLIC'")) {
      tables.next();
      assertThat(tables.getString(1)).isEqualTo("SEEN_TDE_PEOPLE SEEN_TDE_SOURCE");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "study, 2, layouts",
    "study fhe --python no-such-python, 2, pip install openfhe",
    "study pope --round-trip -1, 2, milliseconds",
    "study order --values 150, 2, multiple of 100",
    "study tde --set-up x=DO, 2, name of a --target"
  })
  void aMistakeIsExplained(String line, int code, String message) throws Exception {
    assertThat(Cipolla.start(folder, line).exitsWith(code))
        .contains(message)
        .doesNotContain("\tat ");
  }
}
