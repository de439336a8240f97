package dev.cipolla.studies.fhe;

import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.studies.DriverParts;
import dev.cipolla.studies.Stopwatch;
import dev.cipolla.studies.StudyContext;
import dev.cipolla.studies.Tables;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The same calculations by Paillier's scheme, as far as it goes, and by the driver. */
final class Rivals {
  private static final int BITS = 24;
  private static final Estimate MILLIS_PER_SECOND = new Estimate(1e3, 1e3, 1e3);

  /**
   * One calculation, to its decrypted answer.
   *
   * @param bytes of one stored value
   */
  record Cost(Estimate millis, long answer, int bytes) {}

  private Rivals() {}

  /** It multiplies only by a number that the server sees, and cannot divide. */
  static Map<String, Cost> paillier(StudyContext context, Stopwatch watch) {
    context.progress("Timing Paillier");
    DriverParts.Sums key = DriverParts.paillier();
    BigInteger modulus = key.modulus();
    Function<Long, BigInteger> encrypt =
        value -> new BigInteger(1, key.scheme().encrypt().apply(BigInteger.valueOf(value)));
    int bytes = key.scheme().encrypt().apply(BigInteger.ONE).length;
    Map<String, Cost> costs = new LinkedHashMap<>();
    for (Calculation calculation :
        List.of(Calculation.ADDITION, Calculation.SUBTRACTION, Calculation.MULTIPLICATION)) {
      List<Long> v = calculation.example(BITS);
      Supplier<Long> work =
          () -> {
            BigInteger first = encrypt.apply(v.get(0));
            BigInteger result =
                switch (calculation) {
                  case ADDITION -> first.multiply(encrypt.apply(v.get(1))).mod(modulus);
                  case SUBTRACTION ->
                      first.multiply(encrypt.apply(v.get(1)).modInverse(modulus)).mod(modulus);
                  default -> first.modPow(BigInteger.valueOf(v.get(1)), modulus);
                };
            return key.scheme().decrypt().apply(result.toByteArray()).longValueExact();
          };
      Cost cost = cost("Paillier", calculation, work, watch, bytes);
      double trip = context.roundTripMillis();
      Estimate millis = cost.millis();
      costs.put(
          calculation.label(),
          new Cost(
              new Estimate(millis.value() + trip, millis.low() + trip, millis.high() + trip),
              cost.answer(),
              bytes));
    }
    return costs;
  }

  /** A row of operands under the policy [] is fetched and decrypted, and the driver computes. */
  static Map<String, Cost> driver(StudyContext context, Stopwatch watch) throws SQLException {
    context.progress("Timing the driver");
    context.addEncryptedTarget("tables:\n  operands: {id: [eq], '*': []}\n");
    context.execute(
        StudyContext.CIPOLLA,
        List.of(
            IntStream.range(0, Calculation.MOST_OPERANDS)
                .mapToObj(i -> ", v" + i + " INT")
                .collect(
                    Collectors.joining("", "CREATE TABLE operands (id INT PRIMARY KEY", ")"))));
    Calculation[] all = Calculation.values();
    Tables.fill(
        context,
        StudyContext.CIPOLLA,
        "operands",
        all.length,
        id -> {
          List<Long> row = new ArrayList<>(List.of((long) id));
          row.addAll(all[id].example(BITS));
          row.addAll(Collections.nCopies(1 + Calculation.MOST_OPERANDS - row.size(), 0L));
          return row;
        });
    int bytes = cellBytes(context);
    Map<String, Cost> costs = new LinkedHashMap<>();
    try (Connection connection = context.connectTimed(StudyContext.CIPOLLA)) {
      for (Calculation calculation : all) {
        // H2 rounds a quotient of integers down itself.
        String sql =
            "SELECT "
                + (context.hasServer() ? calculation.sql : calculation.sql.replace("FLOOR", ""))
                + " FROM operands WHERE id = "
                + calculation.ordinal();
        costs.put(
            calculation.label(),
            cost(
                "The driver",
                calculation,
                () -> {
                  try {
                    return new BigDecimal(Tables.ask(connection, sql)).longValueExact();
                  } catch (SQLException e) {
                    throw new RunFailure("The database refused", e);
                  }
                },
                watch,
                bytes));
      }
    }
    return costs;
  }

  private static int cellBytes(StudyContext context) throws SQLException {
    try (Connection raw = context.connectRaw(StudyContext.CIPOLLA);
        Statement statement = raw.createStatement();
        ResultSet row = statement.executeQuery("SELECT * FROM operands")) {
      row.next();
      int bytes = 0;
      for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
        byte[] cell =
            row.getMetaData().getColumnLabel(i).matches("(?i)v0\\b.*") ? row.getBytes(i) : null;
        bytes += cell == null ? 0 : cell.length;
      }
      return bytes;
    }
  }

  private static Cost cost(
      String who, Calculation calculation, Supplier<Long> work, Stopwatch watch, int bytes) {
    long answer = work.get();
    if (answer != calculation.expected(calculation.example(BITS))) {
      throw new RunFailure(
          who + " gave a wrong answer for the " + calculation.label().toLowerCase(Locale.ROOT));
    }
    return new Cost(MILLIS_PER_SECOND.over(watch.perSecond(work)), answer, bytes);
  }
}
