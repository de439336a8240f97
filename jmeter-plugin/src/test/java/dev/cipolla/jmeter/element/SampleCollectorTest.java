package dev.cipolla.jmeter.element;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.cipolla.jmeter.results.Gate;
import dev.cipolla.jmeter.results.Run;
import dev.cipolla.jmeter.results.TargetResults;
import java.util.Map;
import org.apache.jmeter.samplers.SampleResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SampleCollectorTest {
  private static final long START = 1_700_000_000_000L;

  private final SampleCollector collector = new SampleCollector();
  private final Run run = new Run("test", Gate.DEFAULT, message -> {}, results -> {});

  /** One thread's samples, three times slower in the first fifth of the time. */
  private void play(String group, int seconds, Map<String, Integer> millis, String... sequence) {
    long now = 0;
    for (int i = 0; now < seconds * 1000L; i++) {
      String query = sequence[i % sequence.length];
      long took = millis.get(query) * (now < seconds * 200L ? 3L : 1L);
      QueryResult result = new QueryResult(query, "plain", false);
      result.finish(START + now, took * 1_000_000);
      result.setSuccessful(true);
      collector.add(group, result);
      now += took;
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 300})
  void aMixIsPredictedFromTheGroupsThatRanItsQueriesAlone(int seconds) {
    play("a alone", seconds, Map.of("a", 2), "a");
    play("b alone", seconds, Map.of("b", 10), "b");
    play("both", seconds, Map.of("a", 2, "b", 4), "a", "a", "b", "a");

    collector.report(run.findings(), 0);

    TargetResults plain = run.finish().targets().get("plain");
    assertThat(plain.queries().get("a").throughput()).isCloseTo(500, withinPercentage(1));
    assertThat(plain.queries().get("b").throughput()).isCloseTo(100, withinPercentage(1));
    TargetResults.MixResult mix = plain.mixes().get(0);
    assertThat(mix.weights()).isEqualTo(Map.of("a", 3, "b", 1));
    assertThat(mix.expected().value()).isCloseTo(250, withinPercentage(1));
    assertThat(mix.deviation().value()).isCloseTo(0.6, within(0.02));
  }

  @Test
  void aGroupThatEndsWithinItsWarmUpFailsTheRun() {
    play("short", 2, Map.of("a", 2), "a");

    collector.report(run.findings(), 5);

    assertThat(run.finish().problems())
        .singleElement()
        .asString()
        .contains("short on plain had too few");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTransactionControllerIsCountedUnderItsTarget(boolean asParent) {
    for (long now = START; now < START + 10_000; now += 2) {
      SampleResult transaction = SampleResult.createTestSample(now, now + 2);
      transaction.setSampleLabel("pay");
      transaction.setSuccessful(true);
      transaction.setResponseMessage(
          "Number of samples in transaction : 2, number of failing samples : 0");
      for (int i = 0; i < 2; i++) {
        QueryResult part = new QueryResult("step", "encrypted", false);
        part.finish(now + i, 700_000);
        part.setSuccessful(true);
        if (asParent) {
          transaction.addRawSubResult(part);
        } else {
          collector.add("shop", part);
        }
      }
      collector.add("shop", transaction);
    }
    collector.report(run.findings(), 0);
    Map<String, TargetResults> targets = run.finish().targets();
    assertThat(targets).containsOnlyKeys("encrypted");
    assertThat(targets.get("encrypted").queries().get("pay").throughput())
        .isCloseTo(500, withinPercentage(1));
    assertThat(targets.get("encrypted").queries().get("pay").latency().mean().value())
        .isCloseTo(1.4, within(0.001));
  }
}
