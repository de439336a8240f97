package dev.cipolla.admin.train;

import dev.cipolla.onion.Granularity;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Proposes a width for a column's buckets, so that each holds many rows and a range few of them.
 */
final class BucketWidths {
  private static final int ROWS_PER_BUCKET = 100;
  private static final int FEWEST = 10;
  private static final int MOST = 200;
  private static final List<String> TIMES =
      List.of("1 minute", "1 hour", "1 day", "1 week", "1 month", "1 year");
  private static final List<Long> SECONDS =
      List.of(60L, 3600L, 86_400L, 604_800L, 2_629_800L, 31_557_600L);

  private BucketWidths() {}

  /** {@code column} and {@code table} are quoted. */
  static Granularity of(Connection connection, String table, String column, int type)
      throws SQLException {
    boolean time = type == Types.DATE || type == Types.TIME || type == Types.TIMESTAMP;
    List<Double> sample = new ArrayList<>();
    long rows;
    double whole;
    try (Statement statement = connection.createStatement()) {
      try (ResultSet ends =
          statement.executeQuery(
              "SELECT COUNT(%1$s), MIN(%1$s), MAX(%1$s) FROM %2$s".formatted(column, table))) {
        ends.next();
        rows = ends.getLong(1);
        whole = number(ends, 3, type) - number(ends, 2, type);
      }
      statement.setMaxRows(Tables.SAMPLE_ROWS);
      try (ResultSet values =
          statement.executeQuery(
              "SELECT %1$s FROM %2$s WHERE %1$s IS NOT NULL".formatted(column, table))) {
        while (values.next()) {
          sample.add(number(values, 1, type));
        }
      }
    }
    sample.removeIf(value -> !Double.isFinite(value));
    Collections.sort(sample);
    int outliers = sample.size() / 100;
    // The first rows may cover only the start of a rising column, and the ends may be stand-ins
    // such as 9999-12-31.
    double spread =
        sample.isEmpty()
            ? 0
            : (sample.get(sample.size() - 1 - outliers) - sample.get(outliers))
                * rows
                / sample.size();
    double width =
        (whole < spread ? whole : spread)
            / Math.max(FEWEST, Math.min(MOST, rows / ROWS_PER_BUCKET));
    return Granularity.parse(time ? ofTime(width, type) : ofNumber(width, type)).orElseThrow();
  }

  /** NaN for what is no number or time, such as a zero date. */
  private static double number(ResultSet row, int index, int type) {
    try {
      if (type != Types.DATE && type != Types.TIME && type != Types.TIMESTAMP) {
        return row.getDouble(index);
      }
      java.util.Date time = type == Types.TIME ? row.getTime(index) : row.getTimestamp(index);
      return time == null ? Double.NaN : millis(time) / 1000.0;
    } catch (SQLException unreadable) {
      return Double.NaN;
    }
  }

  @SuppressWarnings("JavaUtilDate") // JDBC's own classes are the ones that every driver gives.
  private static long millis(java.util.Date time) {
    return time.getTime();
  }

  private static String ofTime(double seconds, int type) {
    if (type == Types.TIME) {
      return "1 hour";
    } else if (seconds <= 0) {
      return "1 month";
    }
    int unit = type == Types.DATE ? TIMES.indexOf("1 week") : 0;
    while (unit < TIMES.size() - 1 && SECONDS.get(unit) * 2 < seconds) {
      unit++;
    }
    return TIMES.get(unit);
  }

  /** Rounds up to 1, 2 or 5 times a power of ten. */
  private static String ofNumber(double width, int type) {
    if (width <= 0) {
      return "100";
    }
    boolean whole =
        Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT).contains(type);
    double bounded = Math.min(1e17, Math.max(whole ? 2 : 1e-9, width));
    BigDecimal power = BigDecimal.ONE.scaleByPowerOfTen((int) Math.floor(Math.log10(bounded)));
    return Stream.of(1, 2, 5, 10)
        .map(factor -> power.multiply(BigDecimal.valueOf(factor)))
        .filter(round -> round.doubleValue() >= bounded)
        .findFirst()
        .orElse(power)
        .toPlainString();
  }
}
