package dev.cipolla.jdbc;

import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A result of the wrapped driver's {@link java.sql.DatabaseMetaData}, read to be corrected. */
final class MetaTable {
  /** One row. Its cells are named by the columns' labels, in upper case. */
  static final class Line {
    private final Map<String, @Nullable Object> cells = new HashMap<>();

    Line set(String label, @Nullable Object value) {
      cells.put(label, value instanceof Number number ? (Object) number.longValue() : value);
      return this;
    }

    @Nullable Object get(String label) {
      return cells.get(label);
    }

    String text(String label) {
      return Objects.toString(cells.get(label), "");
    }
  }

  final List<Line> lines = new ArrayList<>();
  private final List<ResultColumn> columns = new ArrayList<>();

  /** Reads and closes the result. */
  MetaTable(ResultSet raw) throws SQLException {
    try (raw) {
      ResultSetMetaData meta = raw.getMetaData();
      for (int i = 1; i <= meta.getColumnCount(); i++) {
        columns.add(
            new ResultColumn(
                meta.getColumnLabel(i), type(meta.getColumnClassName(i)), true, null, false));
      }
      while (raw.next()) {
        Line line = add();
        for (int i = 1; i <= columns.size(); i++) {
          Object value =
              columns.get(i - 1).type().kind() == Kind.VARCHAR
                  ? raw.getString(i)
                  : raw.getObject(i);
          line.set(key(columns.get(i - 1)), value);
        }
      }
    }
  }

  Line add() {
    Line line = new Line();
    lines.add(line);
    return line;
  }

  /** Sorts by these columns. Names of columns and indexes ignore letter case. */
  ResultSet sorted(CipollaConnection connection, String... labels) {
    Comparator<Line> order = Comparator.comparing(line -> 0);
    for (String label : labels) {
      boolean caseless =
          label.endsWith("COLUMN_NAME")
              || label.equals("INDEX_NAME")
              || label.equals("PROCEDURE_NAME");
      order =
          order
              .thenComparingLong(line -> line.get(label) instanceof Long number ? number : 0)
              .thenComparing(
                  line -> line.text(label),
                  caseless ? String.CASE_INSENSITIVE_ORDER : Comparator.naturalOrder());
    }
    lines.sort(order);
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (Line line : lines) {
      rows.add(columns.stream().map(column -> cell(line, column)).toArray());
    }
    return new ValueResultSet(
        columns, new BufferedRows(rows), connection.getters, connection, null);
  }

  private static @Nullable Object cell(Line line, ResultColumn column) {
    Object value = line.get(key(column));
    if (value instanceof Boolean truth) {
      return truth ? 1L : 0L;
    }
    return value != null && column.type().kind() == Kind.VARCHAR ? value.toString() : value;
  }

  private static String key(ResultColumn column) {
    return column.label().toUpperCase(Locale.ROOT);
  }

  private static SqlType type(String className) {
    return SqlType.of(
        switch (className) {
          case "java.lang.Boolean" -> Kind.BOOLEAN;
          case "java.lang.Short" -> Kind.SMALLINT;
          case "java.lang.Integer" -> Kind.INT;
          case "java.lang.Long", "java.math.BigInteger", "java.math.BigDecimal" -> Kind.BIGINT;
          default -> Kind.VARCHAR;
        });
  }
}
