package dev.cipolla.jmeter.method;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClosedLoopTest {
  private static final Subject Q = Subject.of("plain", "Q");
  private static final Timing TIMING = new Timing(2, 0, 60);

  private static Findings measure(
      SimulatedServer server, List<String> targets, int threads, boolean findKnee) {
    Findings findings = SimulatedServer.findings();
    new ClosedExperiment(
            "test", targets, List.of("Q"), Pairing.NONE, null, threads, findKnee, TIMING)
        .run(server, findings);
    return findings;
  }

  private static Estimate throughput(Findings findings) {
    return findings.closed(Q).orElseThrow().steady().estimate(Slice::throughput);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 7, 20, 45, 100})
  void theKneeIsWithinFivePercent(int units) {
    SimulatedServer server = new SimulatedServer(units, 1);
    server.serviceMillis = (target, query) -> 2.0;
    server.slowdown = seconds -> 1 + 3 * Math.exp(-seconds);

    Findings findings = measure(server, List.of("plain"), 512, true);

    Curve curve = findings.curve(Q).orElseThrow();
    assertThat(curve.saturated()).isTrue();
    assertThat((double) curve.kneeThreads()).isCloseTo(units, withinPercentage(5));
    assertThat(throughput(findings).value()).isCloseTo(units * 500.0, withinPercentage(5));
  }

  @Test
  void theKneeIsFoundInNoiseToo() {
    for (int seed = 0; seed < 10; seed++) {
      SimulatedServer server = new SimulatedServer(8, seed);
      server.randomService = true;
      assertThat(throughput(measure(server, List.of("plain"), 64, true)).value())
          .isCloseTo(8000, withinPercentage(5));
    }
  }

  @Test
  void aDriftOfTheMachineDoesNotMoveTheKnee() {
    SimulatedServer server = new SimulatedServer(40, 1);
    server.serviceMillis = (target, query) -> 2.0;
    server.slowdown = seconds -> 1 / (1 + Math.max(0, seconds - 3) / 40);

    assertThat(measure(server, List.of("plain"), 512, true).curve(Q).orElseThrow().kneeThreads())
        .isBetween(38, 42);
  }

  @Test
  void aCurveThatStillRisesIsMarked() {
    Curve curve =
        measure(new SimulatedServer(50, 1), List.of("plain"), 6, true).curve(Q).orElseThrow();

    assertThat(curve.saturated()).isFalse();
    assertThat(curve.points()).extracting(Curve.Point::threads).startsWith(1, 2, 4).endsWith(6);
  }

  @Test
  void theTransientIsLeftOutAndAsMuchAgainIsHeld() {
    SimulatedServer server = new SimulatedServer(2, 1);
    server.slowdown = seconds -> Math.max(1, 5 - seconds);

    Findings findings = measure(server, List.of("plain"), 2, false);

    Phase phase = findings.phases().get(0);
    assertThat(phase.state()).isEqualTo(Phase.State.SETTLED);
    assertThat(phase.seconds(phase.startUpRounds())).isBetween(3.5, 4.5);
    assertThat(phase.rounds()).isGreaterThanOrEqualTo(2 * phase.startUpRounds());
    assertThat(throughput(findings).value()).isCloseTo(2000, withinPercentage(1));
    assertThat(findings.closed(Q).orElseThrow().startUp().total().throughput()).isLessThan(1000);
  }

  @Test
  void aRunThatKeepsSlowingDownNeverSettles() {
    SimulatedServer server = new SimulatedServer(2, 1);
    server.slowdown = seconds -> Math.exp(seconds / 15);
    server.serviceMillis = (target, query) -> 0.05;
    server.randomService = true;

    assertThat(measure(server, List.of("plain"), 2, false).phases().get(0).state())
        .isEqualTo(Phase.State.NEVER_SETTLED);
  }

  @Test
  void intervalsCoverTheTruthInNineRunsOfTen() {
    int runs = 200;
    Map<String, Integer> covered = new TreeMap<>();
    for (int seed = 0; seed < runs; seed++) {
      SimulatedServer server = new SimulatedServer(1, seed);
      server.randomService = true;
      server.serviceMillis = (target, query) -> target.equals("plain") ? 1.0 : 1.25;
      server.slowdown = seconds -> Math.max(1, 3 - 2 * seconds);
      Findings findings = measure(server, List.of("plain", "encrypted"), 1, false);
      Series plain = findings.closed(Q).orElseThrow().steady();
      Series encrypted = findings.closed(Subject.of("encrypted", "Q")).orElseThrow().steady();
      Map.of(
              "throughput", plain.estimate(Slice::throughput).covers(1000),
              "share", encrypted.relativeTo(plain, Slice::throughput).covers(0.8),
              "mean", plain.estimate(slice -> slice.all().meanMillis()).covers(1),
              "p50", plain.estimate(slice -> slice.all().percentileMillis(50)).covers(Math.log(2)),
              "p99",
                  plain.estimate(slice -> slice.all().percentileMillis(99)).covers(Math.log(100)))
          .forEach((figure, hit) -> covered.merge(figure, hit ? 1 : 0, Integer::sum));
    }
    assertThat(covered)
        .hasSize(5)
        .allSatisfy(
            (figure, hits) -> assertThat(hits).as(figure).isBetween(runs * 90 / 100, runs - 1));
  }

  @Test
  void interleavingCancelsADriftOfTheMachine() {
    SimulatedServer server = new SimulatedServer(2, 1);
    server.serviceMillis = (target, query) -> target.equals("plain") ? 1.0 : 2.0;
    server.slowdown = seconds -> 1.5 + 0.5 * Math.sin(seconds / 4);

    Findings findings = measure(server, List.of("plain", "encrypted"), 2, false);

    Series encrypted = findings.closed(Subject.of("encrypted", "Q")).orElseThrow().steady();
    assertThat(
            encrypted
                .relativeTo(findings.closed(Q).orElseThrow().steady(), Slice::throughput)
                .value())
        .isCloseTo(0.5, withinPercentage(1));
  }

  @Test
  void afterAFailureItResetsAndWarmsUpAgain() {
    SimulatedServer server = new SimulatedServer(2, 1);
    server.slowdown = seconds -> Math.max(1, 4 - seconds);
    server.failsAt = 4;

    Findings findings = measure(server, List.of("plain"), 2, false);

    assertThat(server.resets).isEqualTo(1);
    assertThat(findings.phases()).singleElement().extracting(Phase::restarts).isEqualTo(1);
    assertThat(throughput(findings).value()).isCloseTo(2000, withinPercentage(1));
    assertThat(findings.errors().get(Q).errors()).isEqualTo(2);
    assertThat(findings.warnings()).singleElement().asString().contains("reset", "connection lost");
  }

  @Test
  void aServerThatStaysDownEndsTheRun() {
    SimulatedServer server = new SimulatedServer(2, 1);
    server.failsAt = 1;
    server.failsForGood = true;

    assertThatThrownBy(() -> measure(server, List.of("plain"), 2, false))
        .isInstanceOf(RunFailure.class)
        .hasMessageContaining("connection lost");
  }

  @Test
  void aQueryThatWasMeasuredIsNotMeasuredAgain() {
    SimulatedServer server = new SimulatedServer(2, 1);
    Findings findings = measure(server, List.of("plain"), 2, false);
    server.loads.clear();

    new ClosedExperiment(
            "mix",
            List.of("plain"),
            List.of("Q", "R"),
            Pairing.NONE,
            Mix.of("Q", "R"),
            2,
            false,
            TIMING)
        .run(server, findings);

    assertThat(server.loads.stream().map(load -> load.cell().mix()).distinct())
        .containsExactly(Mix.of("R"), Mix.of("Q", "R"));
  }
}
