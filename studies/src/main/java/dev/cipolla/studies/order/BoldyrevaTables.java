package dev.cipolla.studies.order;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.studies.StudyContext;
import dev.cipolla.studies.Timed;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/**
 * The company's tables under Boldyreva's scheme in an ordinary database, as in the paper. A service
 * in the client encrypts each value and decrypts each cell, and its time is counted apart. One key
 * serves all columns, so that they join.
 */
final class BoldyrevaTables {
  static final String TARGET = "boldyreva";

  private static final int CIPHER_BITS = 62;
  private static final int DIGITS = 2 * Long.BYTES;
  private static final HexFormat HEX = HexFormat.of();

  private final Boldyreva scheme =
      new Boldyreva(SecureRandom.getSeed(32), Integer.SIZE, CIPHER_BITS);
  private long encryptNanos;

  /**
   * The paper's Table 1, for one round of the selections.
   *
   * @param fillMillis in the database and on the way there
   * @param selectMillis likewise
   */
  record Figures(
      double encryptMillis,
      double fillMillis,
      double selectMillis,
      double decryptMillis,
      long bytes) {}

  /**
   * Numbers and dates become BIGINT, and text takes 16 hexadecimal digits for every four letters.
   */
  static List<String> schema() {
    return Company.SCHEMA.stream()
        .map(
            sql ->
                sql.replaceAll("\\b(INT|DATE)\\b", "BIGINT").replace("VARCHAR(20)", "VARCHAR(80)"))
        .toList();
  }

  /** A request's values as this database stores them. */
  Object[] encrypt(Object... values) {
    long start = System.nanoTime();
    Object[] cells = Stream.of(values).map(this::encryptOne).toArray();
    encryptNanos += System.nanoTime() - start;
    return cells;
  }

  double encryptMillis() {
    return encryptNanos / 1e6;
  }

  /** Decrypts a selection's answer, fails unless it is the plain one, and returns the time. */
  double decryptMillis(StudyContext context, Timed encrypted, Timed plain) throws SQLException {
    List<Object> expected = cells(context, plain);
    List<Object> cells = cells(context, encrypted);
    long start = System.nanoTime();
    List<Object> values = cells.stream().map(this::decrypt).toList();
    double millis = (System.nanoTime() - start) / 1e6;
    if (!values.equals(expected.stream().map(BoldyrevaTables::asStored).toList())) {
      throw new RunFailure(plain.step() + " gives a different answer under Boldyreva's scheme");
    }
    return millis;
  }

  private Object encryptOne(Object value) {
    if (asStored(value) instanceof Long number) {
      return scheme.encrypt(number);
    }
    // Zeros fill the last block, so that a word sorts before any that it begins.
    byte[] letters = value.toString().getBytes(UTF_8);
    ByteBuffer blocks =
        ByteBuffer.wrap(
            Arrays.copyOf(letters, (letters.length + 3) / Integer.BYTES * Integer.BYTES));
    StringBuilder cell = new StringBuilder();
    while (blocks.hasRemaining()) {
      cell.append(HEX.toHexDigits(scheme.encrypt(Integer.toUnsignedLong(blocks.getInt()))));
    }
    return cell.toString();
  }

  private Object decrypt(Object cell) {
    if (!(cell instanceof String digits)) {
      return scheme.decrypt(((Number) cell).longValue());
    }
    ByteBuffer letters = ByteBuffer.allocate(digits.length() / DIGITS * Integer.BYTES);
    for (int at = 0; at < digits.length(); at += DIGITS) {
      letters.putInt((int) scheme.decrypt(HexFormat.fromHexDigitsToLong(digits, at, at + DIGITS)));
    }
    return new String(letters.array(), UTF_8).replace("\0", "");
  }

  /** A date counts as its day since 1970. */
  private static Object asStored(Object value) {
    if (value instanceof java.sql.Date day) {
      return day.toLocalDate().toEpochDay();
    }
    if (value instanceof LocalDate day) {
      return day.toEpochDay();
    }
    return value instanceof Number number ? (Object) number.longValue() : value;
  }

  private static List<Object> cells(StudyContext context, Timed query) throws SQLException {
    List<Object> cells = new ArrayList<>();
    try (Connection connection = context.connect(query.target());
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query.sql())) {
      while (rows.next()) {
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          cells.add(rows.getObject(i));
        }
      }
    }
    return cells;
  }
}
