package dev.cipolla.jmeter.method;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StartUpTest {
  private static final Map<String, Double> MILLIS =
      Map.of("plain F", 1.0, "plain R", 1.09, "encrypted F", 50.0, "encrypted R", 50 * 1.23);

  private final Findings findings = SimulatedServer.findings();

  @BeforeEach
  void run() {
    SimulatedServer server = new SimulatedServer(1, 1);
    server.serviceMillis = (target, query) -> MILLIS.get(target + " " + query);
    new StartUpExperiment(
            "test",
            List.of("plain", "encrypted"),
            "F",
            "R",
            List.of("sequential", "interleaved"),
            300,
            1300)
        .run(server, findings);
  }

  @Test
  void thePenaltyIsNetOfPlains() {
    Estimate penalty =
        findings.startUps("encrypted").get(1).penaltyOver(findings.startUps("plain").get(1));

    assertThat(penalty.value()).isCloseTo(1.23 / 1.09 - 1, within(1e-6));
  }

  @Test
  void pointsAreSingleThenTensThenHundreds() {
    StartUpRun sequential = findings.startUps("plain").get(0);

    assertThat(sequential.points().get("F"))
        .extracting(StartUpRun.Point::iteration)
        .hasSize(21)
        .startsWith(1.0, 2.0)
        .contains(10.0, 15.5, 95.5)
        .endsWith(150.5, 250.5);
    assertThat(sequential.points().get("R"))
        .extracting(StartUpRun.Point::iteration)
        .hasSize(13)
        .startsWith(350.5)
        .endsWith(1550.5);
    assertThat(sequential.randomOverFixed()).isNull();
  }
}
