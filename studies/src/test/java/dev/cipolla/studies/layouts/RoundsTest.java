package dev.cipolla.studies.layouts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.studies.Request;
import dev.cipolla.studies.Timed;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class RoundsTest {
  private static final int ROWS = 150;
  private static final Rounds.Cell CELL =
      new Rounds.Cell(new Layout(Suite.INTEGER_KEY, Layout.Kind.DET_OPE), Operation.SUM);

  /** Answers every request in a millisecond, but the cell's nth in the time given for n. */
  private static Function<List<Request>, List<Timed>> database(
      Map<Integer, Double> slow, int rangeRows) {
    AtomicInteger seen = new AtomicInteger();
    return requests ->
        requests.stream()
            .map(
                request -> {
                  boolean ours =
                      request.step().equals(CELL.operation().step())
                          && request.values().get(0).equals(CELL.layout().table());
                  long rows =
                      Map.of("SELECT ALL", ROWS, "SELECT RANGE", rangeRows)
                          .getOrDefault(request.step(), 1);
                  return new Timed(
                      request,
                      "",
                      rows,
                      ours ? slow.getOrDefault(seen.getAndIncrement(), 1.0) : 1,
                      0,
                      0);
                })
            .toList();
  }

  @Test
  void theWarmUpIsLeftOutAndAnOutlierIsRunAgain() {
    // Six warm-up rounds, twelve measured ones, a warm-up, and the repeat.
    Rounds rounds =
        new Rounds(
            ROWS, 12, database(Map.of(0, 500.0, 6, 2.0, 7, 2.0, 10, 90.0, 18, 70.0, 19, 1.5), 100));
    rounds.run();
    assertThat(rounds.millis(CELL)).containsExactly(2, 2, 1, 1, 1.5, 1, 1, 1, 1, 1, 1, 1);
    assertThat(rounds.repeated()).isEqualTo(1);
    assertThat(rounds.outliers()).isEmpty();
  }

  @Test
  void anOutlierThatComesBackIsKeptAndCounted() {
    Rounds rounds =
        new Rounds(ROWS, 12, database(Map.of(10, 90.0, 19, 90.0, 21, 90.0, 23, 80.0), 100));
    rounds.run();
    assertThat(rounds.repeated()).isEqualTo(3);
    assertThat(rounds.outliers()).containsExactly(new Rounds.Visit(CELL, 4));
    assertThat(rounds.millis(CELL)[4]).isEqualTo(80);
  }

  @Test
  void aWrongNumberOfRowsEndsTheStudy() {
    assertThatThrownBy(new Rounds(ROWS, 2, database(Map.of(), 99))::run)
        .isInstanceOf(RunFailure.class)
        .hasMessageContaining("SELECT RANGE");
  }
}
