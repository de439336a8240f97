package dev.cipolla.benchmarks;

import dev.cipolla.jmeter.workload.Draw;
import dev.cipolla.jmeter.workload.Feed;
import dev.cipolla.jmeter.workload.NamedSql;
import dev.cipolla.jmeter.workload.Reference;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs a query on several sides in short turns, so that the machine's drift hits them alike. */
final class Race implements AutoCloseable {
  private static final int THREADS = 4;
  private static final int WARM_UP = 3;
  private static final int TURNS = 9;
  private static final int PER_TURN = 250;

  private final ExecutorService pool = Executors.newFixedThreadPool(THREADS);
  private final List<Side> sides;
  private final List<List<Connection>> connections = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(1);

  /** With {@code literals} the values are written into the SQL. */
  record Side(String url, boolean literals) {}

  Race(List<Side> sides) throws SQLException {
    this.sides = sides;
    for (Side side : sides) {
      List<Connection> own = new ArrayList<>();
      while (own.size() < THREADS) {
        own.add(DriverManager.getConnection(side.url()));
      }
      connections.add(own);
    }
  }

  /** Each side's throughput as a share of the first's: the median of the turns. */
  double[] shares(Feed feed) throws InterruptedException, ExecutionException {
    NamedSql sql = feed.query().sql();
    double[][] shares = new double[sides.size()][TURNS];
    for (int turn = -WARM_UP; turn < TURNS; turn++) {
      List<Draw> draws =
          Stream.generate(() -> feed.draw(random)).limit(THREADS * PER_TURN).toList();
      long[] nanos = new long[sides.size()];
      Set<Long> rowCounts = new HashSet<>();
      for (int i = 0; i < sides.size(); i++) {
        int side = Math.floorMod(i + turn, sides.size());
        List<Callable<Long>> workers = workers(side, sql, draws);
        long start = System.nanoTime();
        long rows = 0;
        for (Future<Long> worker : pool.invokeAll(workers)) {
          rows += worker.get();
        }
        nanos[side] = System.nanoTime() - start;
        rowCounts.add(rows);
      }
      if (rowCounts.size() != 1 || rowCounts.contains(0L)) {
        throw new IllegalStateException(
            feed.query().name() + " gave these numbers of rows: " + rowCounts);
      }
      for (int side = 0; turn >= 0 && side < sides.size(); side++) {
        shares[side][turn] = (double) nanos[0] / nanos[side];
      }
    }
    return Stream.of(shares).mapToDouble(Race::median).toArray();
  }

  static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }

  private List<Callable<Long>> workers(int side, NamedSql sql, List<Draw> draws) {
    List<Callable<Long>> workers = new ArrayList<>();
    for (Connection connection : connections.get(side)) {
      List<Draw> own = draws.subList(workers.size() * PER_TURN, (workers.size() + 1) * PER_TURN);
      List<String> texts =
          sides.get(side).literals()
              ? own.stream().map(draw -> spelt(sql, draw)).toList()
              : List.of();
      workers.add(
          () -> texts.isEmpty() ? prepared(connection, sql, own) : literal(connection, texts));
    }
    return workers;
  }

  private static String spelt(NamedSql sql, Draw draw) {
    Iterator<Reference> references = sql.references().iterator();
    return Pattern.compile("\\?")
        .matcher(sql.jdbc())
        .replaceAll(
            mark -> {
              Object value = draw.get(references.next());
              return Matcher.quoteReplacement(
                  value instanceof Number
                      ? value.toString()
                      : "'" + String.valueOf(value).replace("'", "''") + "'");
            });
  }

  private static long prepared(Connection connection, NamedSql sql, List<Draw> draws)
      throws SQLException {
    long rows = 0;
    for (Draw draw : draws) {
      try (PreparedStatement statement = connection.prepareStatement(sql.jdbc())) {
        for (int i = 0; i < sql.references().size(); i++) {
          statement.setObject(i + 1, draw.get(sql.references().get(i)));
        }
        rows += read(statement.executeQuery());
      }
    }
    return rows;
  }

  private static long literal(Connection connection, List<String> texts) throws SQLException {
    long rows = 0;
    for (String text : texts) {
      try (Statement statement = connection.createStatement()) {
        rows += read(statement.executeQuery(text));
      }
    }
    return rows;
  }

  /** Reads every cell, and counts the rows. */
  static long read(ResultSet result) throws SQLException {
    try (result) {
      long rows = 0;
      for (int columns = result.getMetaData().getColumnCount(); result.next(); rows++) {
        for (int i = 1; i <= columns; i++) {
          result.getObject(i);
        }
      }
      return rows;
    }
  }

  @Override
  public void close() throws SQLException {
    pool.shutdown();
    for (List<Connection> own : connections) {
      for (Connection connection : own) {
        connection.close();
      }
    }
  }
}
