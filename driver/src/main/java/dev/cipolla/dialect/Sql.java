package dev.cipolla.dialect;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Runs the driver's own statements on the wrapped connection. */
public final class Sql {
  private Sql() {}

  public static void execute(Connection raw, String sql) throws SQLException {
    try (Statement statement = raw.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  /** All rows as text, with an empty string for NULL. */
  public static List<List<String>> rows(Connection raw, String sql, String... parameters)
      throws SQLException {
    if (parameters.length == 0) {
      try (Statement statement = raw.createStatement()) {
        statement.setEscapeProcessing(false);
        return read(statement.executeQuery(sql));
      }
    }
    try (PreparedStatement statement = raw.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setString(i + 1, parameters[i]);
      }
      return read(statement.executeQuery());
    }
  }

  /** The first column of all rows. */
  public static List<String> column(Connection raw, String sql, String... parameters)
      throws SQLException {
    return rows(raw, sql, parameters).stream().map(row -> row.get(0)).toList();
  }

  private static List<List<String>> read(ResultSet results) throws SQLException {
    try (results) {
      List<List<String>> rows = new ArrayList<>();
      int width = results.getMetaData().getColumnCount();
      while (results.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= width; i++) {
          row.add(Objects.requireNonNullElse(results.getString(i), ""));
        }
        rows.add(row);
      }
      return rows;
    }
  }
}
