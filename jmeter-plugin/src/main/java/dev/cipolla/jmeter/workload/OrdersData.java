package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Fills an empty database as clause 4.3 of the TPC-C specification says. The same size and seed
 * give the same rows.
 */
public final class OrdersData {
  private static final int DISTRICTS = 10;
  private static final int ROWS_PER_INSERT = 200;
  private static final LocalDateTime LOADED = LocalDateTime.of(2025, 1, 1, 0, 0);
  private static final List<String> SYLLABLES =
      List.of("BAR", "OUGHT", "ABLE", "PRI", "PRES", "ESE", "ANTI", "CALLY", "ATION", "EING");
  private static final String ALPHABET =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

  /** The workload's constant is 223, which clause 2.1.6.1 allows beside this one. */
  private static final Skew LAST_NAMES = new Skew.NonUniform(255, 157);

  private final Connection connection;
  private final Size size;
  private final SplittableRandom random;
  private final LongConsumer progress;
  private long rows;

  /**
   * How much data there is.
   *
   * @param shrink by how much the specification's numbers of items and customers are divided
   */
  public record Size(int warehouses, int shrink) {
    public Size {
      if (warehouses < 1 || warehouses > 10_000 || shrink < 1 || shrink > 100) {
        throw new UsageException(
            "There can be 1 to 10000 warehouses, and --shrink is from 1 to 100");
      }
    }

    int items() {
      return 100_000 / shrink;
    }

    /** In each district, with one order each. */
    int customers() {
      return 3000 / shrink;
    }

    @Override
    public String toString() {
      return warehouses
          + (warehouses == 1 ? " warehouse" : " warehouses")
          + (shrink == 1 ? "" : " at 1/" + shrink + " of the specified size");
    }
  }

  private OrdersData(Connection connection, Size size, long seed, LongConsumer progress) {
    this.connection = connection;
    this.size = size;
    this.random = new SplittableRandom(seed);
    this.progress = progress;
  }

  /** Creates and fills the tables, tells how many rows are done, and returns their number. */
  public static long generate(Connection connection, Size size, long seed, LongConsumer progress)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : TextFiles.script("orders-schema.sql")) {
        // MySQL's TIMESTAMP depends on the time zone, and the others have no DATETIME.
        statement.execute(
            connection.getMetaData().getDatabaseProductName().matches("H2|PostgreSQL")
                ? sql.replace("DATETIME", "TIMESTAMP")
                : sql);
      }
    }
    OrdersData data = new OrdersData(connection, size, seed, progress);
    data.insert("item", size.items(), data::item);
    for (int warehouse = 1; warehouse <= size.warehouses(); warehouse++) {
      data.warehouse(warehouse);
    }
    return data.rows;
  }

  private List<Object> item(int id) {
    return List.of(id, between(1, 10_000), text(14, 24), decimal(100, 10_000, 2), brand());
  }

  private void warehouse(int w) throws SQLException {
    BigDecimal paid = BigDecimal.valueOf(10L * size.customers());
    insert(
        "warehouse",
        1,
        i ->
            joined(
                List.of(w, text(6, 10)),
                address(),
                List.of(decimal(0, 2000, 4), paid.multiply(BigDecimal.TEN))));
    insert(
        "stock",
        size.items(),
        i ->
            joined(
                List.of(w, i, between(10, 100)),
                Stream.generate(() -> text(24, 24)).limit(DISTRICTS).toList(),
                List.of(0, 0, 0, brand())));
    insert(
        "district",
        DISTRICTS,
        d ->
            joined(
                List.of(w, d, text(6, 10)),
                address(),
                List.of(decimal(0, 2000, 4), paid, size.customers() + 1)));
    for (int district = 1; district <= DISTRICTS; district++) {
      int d = district;
      insert("customer", size.customers(), c -> customer(w, d, c));
      insert("history", size.customers(), c -> List.of(w, d, c, w, d, LOADED, 10, text(12, 24)));
      orders(w, d);
    }
  }

  /** The first third of a district's customers have each last name once. */
  private List<Object> customer(int w, int d, int c) {
    int names = size.customers() / 3;
    int name = c <= names ? c - 1 : (int) LAST_NAMES.over(names).applyAsLong(random);
    String last =
        SYLLABLES.get(name / 100) + SYLLABLES.get(name / 10 % 10) + SYLLABLES.get(name % 10);
    return joined(
        List.of(w, d, c, text(8, 16), "OE", last),
        address(),
        List.of(
            digits(16),
            LOADED,
            random.nextInt(10) == 0 ? "BC" : "GC",
            50_000,
            decimal(0, 5000, 4),
            -10,
            10,
            1,
            0,
            text(300, 500)));
  }

  /** The last three tenths are not delivered yet. */
  private void orders(int w, int d) throws SQLException {
    int count = size.customers();
    int delivered = count * 7 / 10;
    List<Integer> buyers = IntStream.rangeClosed(1, count).boxed().collect(Collectors.toList());
    Collections.shuffle(buyers, new java.util.Random(random.nextLong()));
    int[] lineCounts = random.ints(count, 5, 16).toArray();
    insert(
        "orders",
        count,
        o ->
            Arrays.asList(
                w,
                d,
                o,
                buyers.get(o - 1),
                LOADED,
                o <= delivered ? (Object) between(1, 10) : null,
                lineCounts[o - 1],
                1));
    insert("new_order", count - delivered, i -> List.of(w, d, delivered + i));
    List<List<?>> lines = new ArrayList<>();
    for (int o = 1; o <= count; o++) {
      for (int number = 1; number <= lineCounts[o - 1]; number++) {
        lines.add(
            Arrays.asList(
                w,
                d,
                o,
                number,
                between(1, size.items()),
                w,
                o <= delivered ? LOADED : null,
                5,
                o <= delivered ? BigDecimal.ZERO : decimal(1, 999_999, 2),
                text(24, 24)));
      }
    }
    insert("order_line", lines.size(), i -> lines.get(i - 1));
  }

  /** Inserts the rows numbered from 1, many to a statement. */
  private void insert(String table, int count, IntFunction<List<?>> row) throws SQLException {
    for (int first = 1; first <= count; first += ROWS_PER_INSERT) {
      List<List<?>> batch =
          IntStream.range(first, Math.min(count + 1, first + ROWS_PER_INSERT))
              .mapToObj(row)
              .toList();
      String marks = "(?" + ", ?".repeat(batch.get(0).size() - 1) + ")";
      try (PreparedStatement statement =
          connection.prepareStatement(
              "INSERT INTO "
                  + table
                  + " VALUES "
                  + String.join(", ", Collections.nCopies(batch.size(), marks)))) {
        int index = 1;
        for (List<?> values : batch) {
          for (Object value : values) {
            statement.setObject(index++, value);
          }
        }
        rows += statement.executeUpdate();
      }
      progress.accept(rows);
    }
  }

  private static List<Object> joined(List<?>... parts) {
    return Stream.of(parts).<Object>flatMap(List::stream).toList();
  }

  private List<String> address() {
    return List.of(text(10, 20), text(10, 20), text(10, 20), text(2, 2), digits(4) + "11111");
  }

  /** One in ten says ORIGINAL somewhere. */
  private String brand() {
    String text = text(26, 50);
    int at = between(0, text.length() - 8);
    return random.nextInt(10) == 0
        ? text.substring(0, at) + "ORIGINAL" + text.substring(at + 8)
        : text;
  }

  private String text(int shortest, int longest) {
    return characters(between(shortest, longest), ALPHABET);
  }

  private String digits(int length) {
    return characters(length, "0123456789");
  }

  private String characters(int length, String alphabet) {
    StringBuilder text = new StringBuilder(length);
    while (text.length() < length) {
      text.append(alphabet.charAt(random.nextInt(alphabet.length())));
    }
    return text.toString();
  }

  private BigDecimal decimal(int least, int most, int scale) {
    return BigDecimal.valueOf(between(least, most), scale);
  }

  private int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }
}
