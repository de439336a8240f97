package dev.cipolla.cli;

import java.io.PrintWriter;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints a result set. */
final class RowPrinter {
  /** A table's columns are as wide as its first rows need, so that the rest can stream. */
  private static final int MEASURED_ROWS = 1000;

  private static final List<Integer> BINARY =
      List.of(Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB);

  private RowPrinter() {}

  /** Labels and rows between tabs, with the escapes of the mysql client's batch mode. */
  static void tabs(ResultSet rows, PrintWriter out) throws SQLException {
    out.println(String.join("\t", labels(rows)));
    while (rows.next()) {
      out.println(String.join("\t", cells(rows)));
    }
  }

  static void table(ResultSet rows, PrintWriter out) throws SQLException {
    List<List<String>> first = new ArrayList<>(List.of(labels(rows)));
    boolean more = rows.next();
    for (; more && first.size() <= MEASURED_ROWS; more = rows.next()) {
      first.add(cells(rows));
    }
    int[] widths = new int[first.get(0).size()];
    for (List<String> row : first) {
      Arrays.setAll(widths, i -> Math.max(widths[i], width(row.get(i))));
    }
    out.println(line(first.get(0), widths));
    out.println(line(Arrays.stream(widths).mapToObj("-"::repeat).toList(), widths));
    first.stream().skip(1).forEach(row -> out.println(line(row, widths)));
    long count = first.size() - 1L;
    for (; more; more = rows.next(), count++) {
      out.println(line(cells(rows), widths));
    }
    out.println("(" + count + (count == 1 ? " row)" : " rows)"));
  }

  private static String line(List<String> cells, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      line.append(cells.get(i));
      if (i + 1 < widths.length) {
        line.append(" ".repeat(Math.max(0, widths[i] - width(cells.get(i))) + 2));
      }
    }
    return line.toString();
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }

  private static List<String> labels(ResultSet rows) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    List<String> labels = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      labels.add(escape(columns.getColumnLabel(i)));
    }
    return labels;
  }

  private static List<String> cells(ResultSet rows) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    List<String> cells = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      String text =
          BINARY.contains(columns.getColumnType(i)) ? hex(rows.getBytes(i)) : rows.getString(i);
      cells.add(text == null ? "NULL" : escape(text));
    }
    return cells;
  }

  private static @Nullable String hex(byte @Nullable [] bytes) {
    return bytes == null ? null : "0x" + HexFormat.of().withUpperCase().formatHex(bytes);
  }

  private static String escape(String text) {
    return text.replace("\\", "\\\\")
        .replace("\t", "\\t")
        .replace("\n", "\\n")
        .replace("\r", "\\r")
        .replace("\0", "\\0");
  }
}
