package dev.cipolla.exec;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Row;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows in memory, and the ways to make and order them. */
public final class Rows implements Cursor {
  private static final @Nullable Object[] NONE = new Object[0];

  private final Iterator<@Nullable Object[]> rest;
  private @Nullable Object[] current = NONE;

  private final int size;

  public Rows(List<@Nullable Object[]> rows) {
    rest = rows.iterator();
    size = rows.size();
  }

  @Override
  public long total() {
    return size;
  }

  static Rows single() {
    return new Rows(Collections.singletonList(NONE));
  }

  /** Reads and closes the cursor. */
  static List<@Nullable Object[]> drain(Cursor cursor, int width, Holding held)
      throws SQLException {
    try (cursor) {
      List<@Nullable Object[]> rows = new ArrayList<>();
      while (cursor.next()) {
        @Nullable Object[] row = copy(cursor, width);
        rows.add(row);
        held.add(row);
      }
      return rows;
    }
  }

  static @Nullable Object[] copy(Row row, int width) throws SQLException {
    @Nullable Object[] values = new Object[width];
    for (int i = 0; i < width; i++) {
      values[i] = row.get(i);
    }
    return values;
  }

  static @Nullable Object[] evaluate(List<Evaluator> columns, Row row, Context context)
      throws SQLException {
    return evaluate(0, columns, row, context);
  }

  /** Leaves the first {@code skipped} places empty. */
  static @Nullable Object[] evaluate(int skipped, List<Evaluator> columns, Row row, Context context)
      throws SQLException {
    @Nullable Object[] values = new Object[skipped + columns.size()];
    for (int i = 0; i < columns.size(); i++) {
      values[skipped + i] = columns.get(i).evaluate(row, context);
    }
    return values;
  }

  /** The keys as one key for a hash table. */
  static List<@Nullable Object> key(List<Evaluator> keys, Row row, Context context)
      throws SQLException {
    return Arrays.asList(evaluate(keys, row, context));
  }

  /** Values that are no keys as one key, equal only for identical ones. */
  static List<@Nullable Object> identity(List<@Nullable Object> values) {
    List<@Nullable Object> key = new ArrayList<>(values.size());
    values.forEach(
        value -> key.add(value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value));
    return key;
  }

  static boolean allTrue(List<Evaluator> conditions, Row row, Context context) throws SQLException {
    for (Evaluator condition : conditions) {
      if (!isTrue(condition.evaluate(row, context))) {
        return false;
      }
    }
    return true;
  }

  static boolean isTrue(@Nullable Object value) {
    return value != null && !(value instanceof Long number && number == 0);
  }

  @Override
  public boolean next() {
    boolean more = rest.hasNext();
    current = more ? rest.next() : NONE;
    return more;
  }

  @Override
  public @Nullable Object get(int index) {
    return current[index];
  }

  @Override
  public void close() {}
}
