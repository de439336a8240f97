package dev.cipolla.jmeter.method;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BudgetTest {
  private static final List<String> TARGETS = List.of("plain", "encrypted");
  private static final List<String> FORTY = IntStream.range(0, 40).mapToObj(i -> "q" + i).toList();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void fortyQueriesKeepToABudget(boolean findKnee) {
    SimulatedServer server = new SimulatedServer(2, 1);
    Findings findings = SimulatedServer.findings();
    double budget = findKnee ? 90 : 15;
    new ClosedExperiment(
            "all",
            TARGETS,
            FORTY,
            Pairing.on(List.of("encrypted")),
            null,
            4,
            findKnee,
            new Timing(0.6, 3, 100, budget))
        .run(server, findings);
    assertThat(server.nanoTime() / 1e9).isLessThanOrEqualTo(budget);
    assertThat(findings.measured()).hasSize(80 + 36);
    assertThat(findings.warnings()).singleElement().asString().contains("To keep to its time");
  }

  @Test
  void pairsAreDrawnByWeight() {
    List<Mix> pairs = new Pairing(TARGETS, Map.of("q7", 1000.0, "q0", 0.0), 20, 0).pairs(FORTY);
    assertThat(pairs)
        .hasSize(20)
        .noneMatch(pair -> pair.share("q0") > 0)
        .filteredOn(pair -> pair.share("q7") > 0)
        .hasSizeGreaterThan(17);
  }

  @Test
  void pairsAreMeasuredUntilTheyArePreciseEnough() {
    for (double precision : new double[] {0, 0.03}) {
      SimulatedServer server = new SimulatedServer(1, 1);
      server.randomService = true;
      Findings findings = SimulatedServer.findings();
      Pairing pairing = new Pairing(List.of("plain"), Map.of(), 36, precision);
      new ClosedExperiment(
              "all",
              List.of("plain"),
              FORTY.subList(0, 3),
              pairing,
              null,
              1,
              false,
              new Timing(2, 0, 600))
          .run(server, findings);
      assertThat(pairing.widestMargin(findings.phases().get(0)) <= 0.03).isEqualTo(precision > 0);
    }
  }

  @Test
  void anyWeightsBecomeWholeOnes() {
    assertThat(Mix.weighted(Map.of("a", 0.25, "b", 2.0, "c", 0.0)).weights())
        .isEqualTo(Map.of("a", 25, "b", 200));
    assertThat(Mix.weighted(Map.of("a", 3e9, "b", 1e9, "c", 1.0)).weights())
        .isEqualTo(Map.of("a", 7500, "b", 2500, "c", 1));
  }

  @Test
  void poissonArrivalsHaveExponentialGaps() {
    Load load =
        new Load(
            new Cell("plain", Mix.of("q"), 1, 10_000),
            1_000_000_000,
            Long.MAX_VALUE,
            true,
            List.of());
    Schedule schedule = new Schedule(load, load.sequence(), 0, 0);
    long[] times =
        Stream.generate(() -> schedule.next(0, new Slice()))
            .takeWhile(Objects::nonNull)
            .mapToLong(Schedule.Ticket::intended)
            .toArray();
    assertThat(times).hasSize(10_000).isSorted();
    assertThat(
            IntStream.range(1, times.length).filter(i -> times[i] - times[i - 1] > 100_000).count()
                / 1e4)
        .isCloseTo(Math.exp(-1), within(0.02));
  }
}
