package dev.cipolla.dialect;

import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The one place that makes statements on the wrapped connection for the driver's own SQL. It checks
 * nothing: what a caller sends must hold no protected value. Any thread may use it on a connection
 * of its own.
 */
public final class Sql {
  private Sql() {}

  /** Makes something of a result, which is closed afterwards. */
  public interface Reader<T extends @Nullable Object> {
    T read(ResultSet rows) throws SQLException;
  }

  /** A statement that sends its text as it is, without JDBC's escapes. The caller closes it. */
  public static Statement open(Connection raw) throws SQLException {
    Statement statement = raw.createStatement();
    statement.setEscapeProcessing(false);
    return statement;
  }

  public static PreparedStatement prepare(Connection raw, String sql) throws SQLException {
    return raw.prepareStatement(sql);
  }

  /** A statement that gives the keys it generates: those of the named columns, if there are any. */
  public static PreparedStatement prepareForKeys(Connection raw, String sql, String... columns)
      throws SQLException {
    return columns.length == 0
        ? raw.prepareStatement(sql, Statement.RETURN_GENERATED_KEYS)
        : raw.prepareStatement(sql, columns);
  }

  public static CallableStatement prepareCall(Connection raw, String sql) throws SQLException {
    return raw.prepareCall(sql);
  }

  public static <T extends @Nullable Object> T query(Connection raw, String sql, Reader<T> reader)
      throws SQLException {
    try (Statement statement = open(raw);
        ResultSet rows = statement.executeQuery(sql)) {
      return reader.read(rows);
    }
  }

  public static void execute(Connection raw, String sql, Collection<?> parameters)
      throws SQLException {
    try (PreparedStatement statement = prepare(raw, sql)) {
      int index = 1;
      for (Object parameter : parameters) {
        statement.setObject(index++, parameter);
      }
      statement.execute();
    }
  }

  public static void execute(Connection raw, String sql) throws SQLException {
    try (Statement statement = open(raw)) {
      statement.execute(sql);
    }
  }

  /** All rows as text, with an empty string for NULL. */
  public static List<List<String>> rows(Connection raw, String sql, String... parameters)
      throws SQLException {
    if (parameters.length == 0) {
      return query(raw, sql, Sql::read);
    }
    try (PreparedStatement statement = prepare(raw, sql)) {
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
