package dev.cipolla.studies.layouts;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.studies.Request;
import dev.cipolla.studies.Timed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;

/** Times every operation on every layout, in rounds that each leave the tables as they were. */
final class Rounds {
  static final int RANGE_ROWS = 100;

  private static final int MOST_PASSES = 3;

  /** An operation on a layout. */
  record Cell(Layout layout, Operation operation) {}

  /**
   * A cell's requests in one round. Their mean time is one observation; a negative round is a
   * warm-up.
   */
  record Visit(Cell cell, int round) {}

  private final int rows;
  private final int rounds;
  private final Function<List<Request>, List<Timed>> player;
  private final Map<Cell, double[]> millis = new LinkedHashMap<>();
  private final Map<Cell, Timed> examples = new LinkedHashMap<>();
  private int repeated;

  Rounds(int rows, int rounds, Function<List<Request>, List<Timed>> player) {
    this.rows = rows;
    this.rounds = rounds;
    this.player = player;
    for (Layout layout : Layout.all()) {
      layout
          .suite()
          .operations()
          .forEach(operation -> millis.put(new Cell(layout, operation), new double[rounds]));
    }
  }

  /** Shuffles each round, so that drift and neighbours favour no layout. Outliers are run again. */
  void run() {
    List<Visit> visits = new ArrayList<>();
    List<Cell> cells = new ArrayList<>(millis.keySet());
    Random random = new Random(1);
    for (int round = -rounds / 2; round < rounds; round++) {
      Collections.shuffle(cells, random);
      for (Cell cell : cells) {
        visits.add(new Visit(cell, round));
      }
    }
    play(visits);
    for (int pass = 0; pass < MOST_PASSES; pass++) {
      List<Visit> outliers = outliers();
      if (outliers.isEmpty()) {
        return;
      }
      repeated += outliers.size();
      // A new run has new connections, so each visit is warmed up again.
      play(
          Stream.concat(
                  outliers.stream().map(visit -> new Visit(visit.cell, -1)), outliers.stream())
              .toList());
    }
  }

  /** The mean time of a request in each round. */
  double[] millis(Cell cell) {
    return Objects.requireNonNull(millis.get(cell));
  }

  /** One request of each cell. */
  Map<Cell, Timed> examples() {
    return examples;
  }

  int observations() {
    return millis.size() * rounds;
  }

  int repeated() {
    return repeated;
  }

  List<Visit> outliers() {
    List<Visit> found = new ArrayList<>();
    millis.forEach(
        (cell, times) ->
            Arrays.stream(Outliers.in(times)).forEach(round -> found.add(new Visit(cell, round))));
    return found;
  }

  private void play(List<Visit> visits) {
    List<List<Request>> requests = visits.stream().map(this::requests).toList();
    List<Timed> timings = player.apply(requests.stream().flatMap(List::stream).toList());
    int start = 0;
    for (int i = 0; i < visits.size(); i++) {
      Visit visit = visits.get(i);
      List<Timed> own = timings.subList(start, start + visit.cell.operation.perRound());
      start += requests.get(i).size();
      if (own.stream().anyMatch(timed -> timed.rows() != expectedRows(visit.cell.operation))) {
        throw new RunFailure(
            own.get(0).step()
                + " on "
                + visit.cell.layout.table()
                + " gave the wrong number of rows");
      }
      examples.putIfAbsent(visit.cell, own.get(0));
      if (visit.round >= 0) {
        millis(visit.cell)[visit.round] = Timed.totalMillis(own) / own.size();
      }
    }
  }

  private int expectedRows(Operation operation) {
    return operation == Operation.ALL ? rows : operation == Operation.RANGE ? RANGE_ROWS : 1;
  }

  /** The values depend on the round alone, so all layouts of a suite get the same. */
  private List<Request> requests(Visit visit) {
    Layout layout = visit.cell.layout;
    Operation operation = visit.cell.operation;
    Suite suite = layout.suite();
    SplittableRandom random = new SplittableRandom(visit.round);
    List<Request> requests = new ArrayList<>();
    for (int i = 0; i < operation.perRound(); i++) {
      int first = random.nextInt(rows - RANGE_ROWS + 1);
      String argument =
          switch (operation) {
            case INSERT -> String.join(", ", suite.literals(rows + i));
            case SUM -> suite.summedColumn();
            default -> suite.literals(first).get(0);
          };
      requests.add(
          Request.of(
              layout.target(),
              operation.step(),
              layout.table(),
              argument,
              suite.literals(first + RANGE_ROWS - 1).get(0)));
    }
    if (operation == Operation.INSERT) {
      requests.add(
          Request.of(
              layout.target(), "Remove the new rows", layout.table(), suite.literals(rows).get(0)));
    }
    return requests;
  }
}
