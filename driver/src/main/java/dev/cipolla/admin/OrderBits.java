package dev.cipolla.admin;

import dev.cipolla.onion.Form;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Counts the bits of a column's values that its order cells give away without any key. Two cells
 * show the first bit in which their values differ, and which of them has the 1.
 */
final class OrderBits {
  /** The values from row {@code first} on agree in {@code depth} bits, and differ in the next. */
  private record Fork(int depth, long first) {}

  private final int digitBytes;
  private final Deque<Fork> open = new ArrayDeque<>();
  private byte @Nullable [] previous;
  private long previousFirst;
  private long rows;
  private long revealed;
  private int shared = Integer.MAX_VALUE;

  private OrderBits(int digitBytes) {
    this.digitBytes = digitBytes;
  }

  /** {@code width} is that of a cell. */
  static AuditReport.Bits measure(
      Endpoint endpoint, Table table, Storage.Encrypted storage, int width) throws SQLException {
    String cell = endpoint.quote(storage.open(Form.OPE).orElseThrow().name());
    int digitBytes = storage.encoding().format().orderDigitBytes();
    OrderBits meter = new OrderBits(digitBytes);
    String sql =
        "SELECT %1$s, COUNT(*) FROM %2$s WHERE %1$s IS NOT NULL GROUP BY %1$s ORDER BY %1$s"
            .formatted(cell, endpoint.quote(table.name()));
    try (Statement statement = endpoint.io().streaming(endpoint.raw());
        ResultSet cells = statement.executeQuery(sql)) {
      while (cells.next()) {
        meter.add(Arrays.copyOf(cells.getBytes(1), width), cells.getLong(2));
      }
    }
    meter.closeBelow(-1);
    return new AuditReport.Bits(
        meter.rows == 0 ? 0 : (double) meter.revealed / meter.rows,
        Math.max(0, width / digitBytes - meter.shared));
  }

  private void add(byte[] cell, long count) {
    int differsAt = previous == null ? -1 : Arrays.mismatch(previous, cell);
    if (differsAt >= 0) {
      int depth = differsAt / digitBytes;
      open.push(new Fork(depth, closeBelow(depth)));
      shared = Math.min(shared, depth);
      previousFirst = rows;
    }
    previous = cell;
    rows += count;
  }

  /** Each row under a fork reveals that bit. Gives the first row under those that end here. */
  private long closeBelow(int depth) {
    long first = previousFirst;
    while (!open.isEmpty() && open.getFirst().depth() > depth) {
      first = open.pop().first();
      revealed += rows - first;
    }
    return first;
  }
}
