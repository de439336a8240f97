package dev.cipolla.jmeter.method;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OpenLoadTest {
  private static Findings measure(SimulatedServer server, double rate, int workers) {
    Findings findings = SimulatedServer.findings();
    new OpenExperiment(
            "test",
            List.of("plain"),
            List.of(Mix.of("Q")),
            rate,
            workers,
            1,
            2,
            false,
            new Timing(2, 0, 60))
        .run(server, findings);
    return findings;
  }

  private static Slice tenSeconds(SimulatedServer server, double rate) {
    return server.run(
        Load.timed(new Cell("plain", Mix.of("Q"), 4, rate), 10_000_000_000L, 2_000_000_000L));
  }

  private static SimulatedServer stalling(double seconds) {
    SimulatedServer server = new SimulatedServer(4, 1);
    server.stallAt = 3;
    server.stallSeconds = seconds;
    return server;
  }

  @ParameterizedTest
  @ValueSource(doubles = {5, 333, 10_000})
  void theRateIsKept(double rate) {
    Slice total = measure(new SimulatedServer(16, 1), rate, 16).measured().get(0).steady().total();

    assertThat(total.throughput()).isCloseTo(rate, withinPercentage(0.2));
    assertThat(total.late() + total.dropped()).isZero();
    assertThat(total.all().meanMillis()).isCloseTo(1, withinPercentage(1));
  }

  @Test
  void aStallShowsInTheOpenLoadP99ButNotInTheClosedOne() {
    Slice open = tenSeconds(stalling(0.5), 1000);
    Slice closed = tenSeconds(stalling(0.5), 0);

    assertThat(open.all().percentileMillis(99)).isBetween(400.0, 500.0);
    assertThat(open.late()).isGreaterThan(500);
    assertThat(closed.all().percentileMillis(99)).isLessThan(1.02);
  }

  @Test
  void aStallAfterTheStartUpStaysInTheFigures() {
    SimulatedServer server = stalling(0.5);
    server.stallAt = 7.2;

    assertThat(
            measure(server, 1000, 4).measured().get(0).steady().total().all().percentileMillis(99))
        .isGreaterThan(400);
  }

  @Test
  void requestsThatAreTooLateAreDroppedAndCounted() {
    Slice slice = tenSeconds(stalling(3), 1000);

    assertThat(slice.dropped()).isBetween(990L, 1010L);
    assertThat(slice.count() + slice.dropped()).isEqualTo(10_000);
  }

  @ParameterizedTest
  @CsvSource({"1, 200", "1, 5", "4, 1", "8, 0.8"})
  void theHighestStableRateIsWithinFivePercentOfCapacity(int units, double millis) {
    SimulatedServer server = new SimulatedServer(units, 1);
    server.serviceMillis = (target, query) -> millis;
    double capacity = units * 1000 / millis;

    StableRate found = measure(server, 0, 16).stableRates().get(Subject.of("plain", "Q"));

    assertThat(found.stable()).isCloseTo(capacity, withinPercentage(5));
    assertThat(found.unstable()).isBetween(capacity, capacity * 1.08);
  }

  @Test
  void aLoadIsSplitAmongMachinesWithoutLoss() {
    Load load = Load.timed(new Cell("plain", Mix.of("Q"), 5, 1000), 1, 1);

    assertThat(IntStream.range(0, 3).mapToObj(i -> load.part(i, 3).cell()))
        .extracting(cell -> cell.threads() + " at " + cell.rate())
        .containsExactly("2 at 400.0", "2 at 400.0", "1 at 200.0");
  }
}
