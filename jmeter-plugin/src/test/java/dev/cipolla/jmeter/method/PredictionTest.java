package dev.cipolla.jmeter.method;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class PredictionTest {
  private static final Map<String, Bottleneck.Demand> OPPOSITES =
      Map.of(
          "client", new Bottleneck.Demand(100, 10, 1), "server", new Bottleneck.Demand(100, 1, 10));

  @Test
  void aSequenceHasExactProportionsAndNoClusters() {
    Map<String, Integer> weights = new TreeMap<>(Map.of("a", 5, "b", 3, "c", 2));

    assertThat(String.join("", new Mix(weights).sequence())).isEqualTo("abcaabacba");
  }

  @Test
  void weightsCountInTheExpectedThroughput() {
    Mix mix = new Mix(Map.of("fast", 3, "slow", 1));

    assertThat(mix.expected(Map.of("fast", 600.0, "slow", 200.0)::get))
        .isCloseTo(400, within(1e-9));
  }

  @Test
  void queriesThatLoadDifferentMachinesOverlap() {
    assertThat(new Bottleneck(OPPOSITES, false).expected(Mix.of("client", "server")))
        .isCloseTo(1000 / 5.5, within(1e-9));
  }

  @Test
  void onSharedProcessorsTheyDoNot() {
    assertThat(new Bottleneck(OPPOSITES, true).expected(Mix.of("client", "server")))
        .isCloseTo(100, within(1e-9));
  }

  @Test
  void aQueryThatWaitsForTheDiskIsNoFasterInAMix() {
    Bottleneck model =
        new Bottleneck(
            Map.of(
                "read",
                new Bottleneck.Demand(1000, 1, 1),
                "commit",
                new Bottleneck.Demand(50, 1, 1)),
            true);

    assertThat(model.expected(Mix.of("read", "commit"))).isCloseTo(100, within(1e-9));
  }

  @Test
  void anIntervalIsStudentsT() {
    Estimate mean = Estimate.ofMean(9, 10, 11);

    assertThat(mean.value()).isEqualTo(10);
    assertThat(mean.margin()).isCloseTo(4.303 / Math.sqrt(3), within(1e-3));
  }
}
