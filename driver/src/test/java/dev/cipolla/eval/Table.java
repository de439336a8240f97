package dev.cipolla.eval;

import dev.cipolla.eval.common.Numbers;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** A table of edge values, in a database and in memory. */
record Table(List<String> names, List<SqlType> types, List<Object[]> rows) {
  /** Turns a column's type and collation into the driver's type. */
  interface TypeReader {
    SqlType read(String type, String collation);
  }

  /**
   * Creates {@code t} and its empty twin {@code w} from lines of the form {@code name | type |
   * collation | value | value ...}.
   */
  static Table create(Connection connection, List<String> lines, TypeReader reader)
      throws SQLException {
    List<String[]> columns = lines.stream().map(line -> line.split("\\s*\\|\\s*")).toList();
    String definition =
        columns.stream()
            .map(
                column ->
                    column[0]
                        + " "
                        + column[1]
                        + (column[2].isEmpty() ? "" : " COLLATE " + column[2])
                        + " NULL")
            .collect(Collectors.joining(", "));
    Table table =
        new Table(
            columns.stream().map(column -> column[0]).toList(),
            columns.stream().map(column -> reader.read(column[1], column[2])).toList(),
            new ArrayList<>());
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE t (id INT PRIMARY KEY, " + definition + ")");
      statement.execute("CREATE TABLE w (" + definition + ")");
      int count = columns.stream().mapToInt(column -> column.length - 3).max().orElseThrow();
      for (int id = 0; id <= count; id++) {
        StringJoiner values = new StringJoiner(", ", "INSERT INTO t VALUES (" + id + ", ", ")");
        for (String[] column : columns) {
          values.add(id == count ? "NULL" : column[3 + id % (column.length - 3)]);
        }
        statement.execute(values.toString());
      }
      try (ResultSet rows =
          statement.executeQuery(
              "SELECT " + String.join(", ", table.names) + " FROM t ORDER BY id")) {
        while (rows.next()) {
          Object[] row = new Object[columns.size()];
          for (int i = 0; i < row.length; i++) {
            row[i] = read(rows, i + 1, table.types.get(i));
          }
          table.rows.add(row);
        }
      }
    }
    return table;
  }

  static Object read(ResultSet rows, int column, SqlType type) throws SQLException {
    if (type.kind() == Kind.TIME) {
      boolean raw = !rows.getStatement().getConnection().getMetaData().getURL().contains(":h2:");
      String text =
          raw && rows.getBytes(column) != null
              ? new String(rows.getBytes(column), StandardCharsets.UTF_8)
              : rows.getString(column);
      return text == null
          ? null
          : Duration.parse(text.replaceFirst("(-?)(\\d+):(\\d+):(.*)", "$1PT$2H$3M$4S"));
    } else if (rows.getString(column) == null) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN, TINYINT, SMALLINT, MEDIUMINT, INT, YEAR, BIT -> rows.getLong(column);
      case BIGINT -> Numbers.narrow(rows.getBigDecimal(column).toBigInteger());
      case DECIMAL -> rows.getBigDecimal(column);
      case FLOAT -> (double) rows.getFloat(column);
      case DOUBLE -> rows.getDouble(column);
      case DATE, DATETIME, TIMESTAMP -> {
        PartialDate partial = PartialDate.parse(rows.getString(column));
        Class<?> whole = type.kind() == Kind.DATE ? LocalDate.class : LocalDateTime.class;
        yield partial != null ? partial : rows.getObject(column, whole);
      }
      case BINARY, VARBINARY, BLOB -> rows.getBytes(column);
      default -> rows.getString(column);
    };
  }
}
