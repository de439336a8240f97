package dev.cipolla.differential;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * What an application sees of a statement: labels, each cell's text and class, counts, or an error.
 *
 * @param lines one for the labels, and one for each row or count
 */
public record Outcome(List<String> lines, SQLException error) {
  /** Runs the statement, prepared if it has parameters. */
  public static Outcome of(Connection connection, Probe probe) {
    boolean prepared = !probe.parameters().isEmpty();
    try (Statement statement =
        prepared ? connection.prepareStatement(probe.sql()) : connection.createStatement()) {
      for (int i = 0; i < probe.parameters().size(); i++) {
        ((PreparedStatement) statement).setObject(i + 1, probe.parameters().get(i));
      }
      boolean hasRows =
          prepared ? ((PreparedStatement) statement).execute() : statement.execute(probe.sql());
      boolean counts = probe.sql().matches("(?is)\\W*(INSERT|UPDATE|DELETE|REPLACE|CALL)\\b.*");
      List<String> lines = new ArrayList<>();
      for (; hasRows || statement.getUpdateCount() != -1; hasRows = statement.getMoreResults()) {
        if (hasRows) {
          lines.addAll(render(statement.getResultSet(), probe));
        } else if (counts) {
          lines.add("count " + statement.getUpdateCount());
        }
      }
      return new Outcome(lines, null);
    } catch (SQLException e) {
      return new Outcome(List.of("error " + e.getSQLState() + " " + e.getErrorCode()), e);
    }
  }

  private static List<String> render(ResultSet rows, Probe probe) throws SQLException {
    List<String> labels = new ArrayList<>();
    for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
      labels.add(rows.getMetaData().getColumnLabel(i));
    }
    List<String> lines = new ArrayList<>();
    while (rows.next()) {
      StringJoiner line = new StringJoiner("|");
      for (int i = 1; i <= labels.size(); i++) {
        Object value = rows.getObject(i);
        if (value instanceof byte[] bytes) {
          line.add("x" + HexFormat.of().formatHex(bytes));
        } else if (probe.loose() && (value instanceof Integer || value instanceof Long)) {
          line.add(value.toString());
        } else if (probe.loose() && (value instanceof Float || value instanceof Double)) {
          line.add(value + ":floating");
        } else if (value instanceof String text) {
          line.add("'" + (probe.loose() ? fold(text) : text) + "'");
        } else {
          line.add(
              value == null ? "NULL" : rows.getString(i) + ":" + value.getClass().getSimpleName());
        }
      }
      lines.add(line.toString());
    }
    if (!probe.ordered()) {
      Collections.sort(lines);
    }
    lines.add(0, "labels " + labels);
    return lines;
  }

  private static String fold(String text) {
    String bare = Normalizer.normalize(text, Normalizer.Form.NFD).replaceAll("\\p{M}", "");
    return bare.toLowerCase(Locale.ROOT).stripTrailing();
  }

  public boolean isRefusal() {
    return error != null && "0A000".equals(error.getSQLState());
  }

  /** How this differs from the right outcome; empty if it does not. */
  public String differenceFrom(Outcome expected) {
    if (lines.equals(expected.lines)) {
      return "";
    }
    List<String> missing = new ArrayList<>(expected.lines);
    List<String> extra = new ArrayList<>();
    for (String line : lines) {
      if (!missing.remove(line)) {
        extra.add(line);
      }
    }
    if (missing.isEmpty() && extra.isEmpty()) {
      return "\n  order:   " + first(lines) + "\n  instead of " + first(expected.lines);
    }
    SQLException raised = error != null ? error : expected.error;
    return ("\n  missing: " + first(missing) + "\n  extra:   " + first(extra))
        + (raised == null ? "" : "\n  message: " + raised.getMessage());
  }

  private static String first(List<String> lines) {
    return lines.stream().limit(5).toList() + (lines.size() > 5 ? " of " + lines.size() : "");
  }
}
