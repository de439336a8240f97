package dev.cipolla.jdbc;

import dev.cipolla.plan.ResultColumn;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.value.Text;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * Labels such as {@code salary + ?}. Where Connector/J writes parameters into the SQL text, the
 * server labels such a column with the parameter's literal.
 */
final class ParameterLabels {
  private static final int LONGEST = 255;

  private ParameterLabels() {}

  static boolean areNeeded(List<ResultColumn> columns) {
    for (ResultColumn column : columns) {
      if (hasPlaceholder(column)) {
        return true;
      }
    }
    return false;
  }

  /** Where each placeholder stands in the SQL. */
  static int[] placeholders(String sql, Syntax syntax) throws SQLException {
    return Lexer.tokenize(sql, syntax).stream()
        .filter(token -> token.kind() == Token.Kind.PLACEHOLDER)
        .mapToInt(Token::start)
        .toArray();
  }

  static List<ResultColumn> expand(
      List<ResultColumn> columns, String sql, int[] placeholders, List<Value> parameters) {
    List<ResultColumn> labelled = new ArrayList<>(columns);
    int from = 0;
    for (int i = 0; i < columns.size(); i++) {
      ResultColumn column = columns.get(i);
      int start = column.origin() == null ? find(column.label(), sql, from) : -1;
      if (start < 0) {
        continue;
      }
      from = start + column.label().length();
      if (hasPlaceholder(column)) {
        String label = fill(sql, start, from, placeholders, parameters);
        labelled.set(
            i, new ResultColumn(label, column.type(), column.nullable(), null, column.secret()));
      }
    }
    return labelled;
  }

  /** Finds a label as a whole item of a select list, not as a part of an earlier one. */
  private static int find(String label, String sql, int from) {
    for (int at = sql.indexOf(label, from); at >= 0; at = sql.indexOf(label, at + 1)) {
      String before = sql.substring(Math.max(0, at - 64), at).stripTrailing();
      String after = sql.substring(at + label.length()).stripLeading();
      boolean starts =
          before.endsWith(",") || before.matches("(?is).*\\b(select|distinct|all)|.*\\*/");
      if (starts
          && (after.isEmpty()
              || after.startsWith(",")
              || after.regionMatches(true, 0, "from", 0, 4))) {
        return at;
      }
    }
    return -1;
  }

  private static boolean hasPlaceholder(ResultColumn column) {
    return column.origin() == null && column.label().indexOf('?') >= 0;
  }

  private static String fill(
      String sql, int start, int end, int[] placeholders, List<Value> parameters) {
    StringBuilder label = new StringBuilder();
    int copied = start;
    for (int i = 0; i < placeholders.length; i++) {
      if (placeholders[i] >= start && placeholders[i] < end) {
        Value value = parameters.get(i);
        boolean alone = end - start == 1 && value.content() instanceof String;
        label.append(sql, copied, placeholders[i]).append(alone ? value.content() : literal(value));
        copied = placeholders[i] + 1;
      }
    }
    label.append(sql, copied, end);
    return label.substring(0, Math.min(label.length(), LONGEST)).stripLeading();
  }

  private static String literal(Value value) {
    Object content = value.content();
    if (content == null) {
      return "NULL";
    } else if (content instanceof String text) {
      return "'"
          + text.replace("\\", "\\\\").replace("'", "''").replace("\n", "\\n").replace("\r", "\\r")
          + "'";
    } else if (content instanceof byte[] bytes) {
      return "x'" + HexFormat.of().formatHex(bytes) + "'";
    } else if (content instanceof Double number) {
      return number.toString().replaceFirst("E(?!-)", "E+");
    }
    return Text.of(content, value.type());
  }
}
