package dev.cipolla.jmeter.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.cipolla.jmeter.method.ClosedExperiment;
import dev.cipolla.jmeter.method.Mix;
import dev.cipolla.jmeter.method.OpenExperiment;
import dev.cipolla.jmeter.method.Pairing;
import dev.cipolla.jmeter.method.SimulatedServer;
import dev.cipolla.jmeter.method.StartUpExperiment;
import dev.cipolla.jmeter.method.Timing;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.report.ResultFolder;
import dev.cipolla.jmeter.report.ResultPage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;

class ResultsTest {
  private static final List<String> TARGETS = List.of("plain", "encrypted");
  private static final Timing TIMING = new Timing(1, 0, 60);

  @TempDir Path folder;
  private final List<Results> saved = new ArrayList<>();

  /** A takes 1 ms and B 3 ms, and the encrypted target is slower by the given factor. */
  private static SimulatedServer server(double slower) {
    SimulatedServer server = new SimulatedServer(2, 7);
    server.randomService = true;
    server.serviceMillis =
        (target, query) -> (query.equals("A") ? 1 : 3) * (target.equals("plain") ? 1 : slower);
    return server;
  }

  private static ClosedExperiment reads(boolean knee) {
    return new ClosedExperiment(
        "<reads>",
        TARGETS,
        List.of("A", "B"),
        Pairing.on(List.of("encrypted")),
        new Mix(Map.of("A", 3, "B", 1)),
        knee ? 8 : 2,
        knee,
        TIMING);
  }

  private Run start(Gate gate) {
    Run run = new Run("Test", gate, message -> {}, saved::add);
    run.findings().addTargets(TARGETS);
    return run;
  }

  private Results measure(double slower, Gate gate) {
    Run run = start(gate);
    reads(false).run(server(slower), run.findings());
    return run.finish();
  }

  @Test
  void pairsAndMixesAreSetAgainstTheirPrediction() {
    TargetResults target = measure(1.25, Gate.DEFAULT).targets().get("encrypted");

    double a = target.queries().get("A").throughput();
    double b = target.queries().get("B").throughput();
    TargetResults.Pair pair = target.pairs().get(0);
    assertThat(pair.expected()).isCloseTo(2 / (1 / a + 1 / b), within(1e-6));
    assertThat(pair.deviation()).isCloseTo(pair.actual() / pair.expected() - 1, within(1e-9));
    assertThat(pair.withinNoise()).isTrue();
    assertThat(target.predictors().mean()).isEqualTo(Math.abs(pair.deviation()));
    assertThat(target.queries().get("A").share().covers(0.8)).isTrue();
    TargetResults.MixResult mix = target.mixes().get(0);
    assertThat(mix.expected().value()).isCloseTo(4 / (3 / a + 1 / b), within(1e-6));
    assertThat(mix.queries().get("A").samples())
        .isCloseTo(3 * mix.queries().get("B").samples(), within(3L));
  }

  @Test
  void eachThresholdFailsOnItsOwn() {
    Results good = measure(1.25, new Gate(0.7, 50.0, 0, null, 0.1));
    assertThat(good.problems()).isEmpty();
    assertThat(good.passed()).isTrue();

    assertThat(measure(2, new Gate(0.7, null, 0, null, 0.1)).problems())
        .hasSize(3)
        .allMatch(p -> p.contains("share on encrypted"));
    assertThat(measure(1.25, new Gate(null, 10.0, 0, null, 0.1)).problems())
        .anyMatch(p -> p.startsWith("B p99"))
        .noneMatch(p -> p.startsWith("A"));
    assertThat(measure(1.3, new Gate(null, null, 0, good, 0.1)).problems()).isEmpty();
    assertThat(measure(2, new Gate(null, null, 0, good, 0.1)).problems())
        .hasSize(3)
        .allMatch(p -> p.contains("regression"));
  }

  @Test
  void errorsFailARunUnlessTheyAreAllowed() {
    for (long allowed : new long[] {0, 2}) {
      Run run = start(new Gate(null, null, allowed, null, 0.1));
      SimulatedServer server = server(1);
      server.failsAt = 2;
      reads(false).run(server, run.findings());
      assertThat(run.finish().passed()).isEqualTo(allowed == 2);
    }
  }

  @Test
  void nothingMeasuredIsNotAPass() {
    assertThat(start(Gate.DEFAULT).finish().problems())
        .singleElement()
        .asString()
        .contains("Nothing was measured");

    Run run = start(new Gate(0.5, null, 0, null, 0.1));
    new ClosedExperiment(
            "one", List.of("plain"), List.of("A"), Pairing.NONE, null, 2, false, TIMING)
        .run(server(1), run.findings());
    assertThat(run.finish().problems())
        .singleElement()
        .asString()
        .contains("no share was measured");
  }

  @Test
  void eachFinishedPhaseIsSavedAtOnce() {
    measure(1, Gate.DEFAULT);

    assertThat(saved).hasSize(1);
    assertThat(saved.get(0).complete()).isFalse();
    assertThat(saved.get(0).measuredQueries()).containsExactly("A", "B");
  }

  /** The file stands for what users have saved: never change it. */
  @Test
  void resultsOfFormat1KeepEveryFieldAndGiveAReport() throws Exception {
    Path saved = Path.of("src/test/resources/saved/results.json");
    Results results = Json.readResults(saved);

    assertKeeps(
        JsonParser.parseString(Files.readString(saved)),
        JsonParser.parseString(Json.write(results)));
    assertThat(new ResultFolder(folder).publish(results)).content().contains("Q15", "id=\"pairs\"");
  }

  private static void assertKeeps(JsonElement saved, JsonElement now) {
    if (saved instanceof JsonObject fields) {
      fields.asMap().forEach((name, value) -> assertKeeps(value, now.getAsJsonObject().get(name)));
    } else if (saved instanceof JsonArray items) {
      for (int i = 0; i < items.size(); i++) {
        assertKeeps(items.get(i), now.getAsJsonArray().get(i));
      }
    } else {
      assertThat(now).isEqualTo(saved);
    }
  }

  @Test
  void savedResultsGiveTheSameReport() throws Exception {
    Run run = start(new Gate(0.9, null, 0, null, 0.1));
    SimulatedServer server = server(1.5);
    reads(true).run(server, run.findings());
    new OpenExperiment("search", TARGETS, List.of(Mix.of("A")), 0, 4, 0.2, 2, false, TIMING)
        .run(server, run.findings());
    new OpenExperiment("fixed", TARGETS, List.of(Mix.of("A")), 100, 4, 0.2, 2, false, TIMING)
        .run(server, run.findings());
    new StartUpExperiment("first", TARGETS, "A", "B", List.of("interleaved"), 30, 130)
        .run(server, run.findings());
    Results results = run.finish();

    String html = Files.readString(new ResultFolder(folder).publish(results));

    assertThat(Json.readResults(folder)).isEqualTo(results);
    assertThat(html)
        .contains(
            "id=\"knee\"",
            "id=\"open-load\"",
            "id=\"pairs\"",
            "id=\"first-requests\"",
            "&lt;reads&gt;")
        .doesNotContain("<reads>", "NaN", "null", "<script", "src=");
    assertThat(folder.resolve("report.md"))
        .content()
        .contains("\\<reads>")
        .doesNotContainPattern("[^\\\\]<reads>");
    var xml = DocumentBuilderFactory.newInstance().newDocumentBuilder();
    Element suite = xml.parse(folder.resolve("junit.xml").toFile()).getDocumentElement();
    assertThat(suite.getAttribute("failures")).isEqualTo("3");
    assertThat(suite.getElementsByTagName("failure").getLength()).isEqualTo(3);
    for (String figure : ResultPage.of(results).figures().keySet()) {
      assertThat(
              xml.parse(folder.resolve("figures").resolve(figure).toFile())
                  .getDocumentElement()
                  .getTagName())
          .isEqualTo("svg");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "{}",
        "{\"version\": 1}",
        "{\"version\": 99}",
        "{\"version\": 1, \"targets\": 3}",
        "{\"vers"
      })
  void otherFilesAreRefusedByName(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("other.json"), text);

    assertThatThrownBy(() -> Json.readResults(file))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("other.json");
  }

  @Test
  void theReportOpensWithTheMixAndShowsAnEarlierRun() {
    Run run = start(Gate.DEFAULT);
    SimulatedServer server = new SimulatedServer(2, 1);
    server.serviceMillis =
        (target, query) -> query.equals("B") && target.equals("encrypted") ? 2.0 : 1.0;
    run.compareWith(measure(1, Gate.DEFAULT));
    reads(false).run(server, run.findings());
    assertThat(ResultPage.of(run.finish()).markdown())
        .contains(
            "encrypted: speed: **80% ±",
            "for the weighted mix",
            "added latency: **+0.250 ±",
            "## Earlier run",
            "Throughput over time");
  }

  @Test
  void aQueryThatNeverRanFailsAndThinFiguresAreLeftOut() {
    Run run = start(Gate.DEFAULT);
    SimulatedServer server = new SimulatedServer(1, 1);
    server.serviceMillis = (target, query) -> 20.0;
    new ClosedExperiment(
            "mix",
            TARGETS,
            List.of(),
            Pairing.NONE,
            new Mix(Map.of("A", 9999, "B", 1)),
            1,
            false,
            new Timing(1, 0, 1))
        .run(server, run.findings());
    Results results = run.finish();
    assertThat(results.problems()).hasSize(2).allMatch(p -> p.startsWith("B in the mix"));
    assertThat(results.targets().get("plain").mixes().get(0).actual().latency().p999()).isNull();
    assertThat(ResultPage.of(results).markdown()).contains("| B | never ran | – | – |");
  }

  @Test
  void aRunThatNeverSettledIsNotGreen() {
    Run run = start(Gate.DEFAULT);
    SimulatedServer server = new SimulatedServer(2, 1);
    server.serviceMillis = (target, query) -> Math.exp(server.nanoTime() / 2e10);
    reads(false).run(server, run.findings());
    assertThat(ResultPage.of(run.finish()).html()).contains("badge warn\">passed, but not settled");
  }
}
