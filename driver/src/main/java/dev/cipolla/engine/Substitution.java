package dev.cipolla.engine;

import dev.cipolla.exec.Result;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Value;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A statement's text with other SQL in place of some tokens, and the way back for its labels. */
final class Substitution {
  private static final long WIDE = 10_000_000_000L;

  private final Tokens tokens;
  private final NavigableMap<Integer, Map.Entry<Token, String>> byStart = new TreeMap<>();

  Substitution(Shape shape) {
    this.tokens = shape.tokens();
  }

  /** No other replacement may have the same spelling, by which a label is found again. */
  void replace(Token token, String sql) {
    byStart.put(token.start(), Map.entry(token, sql));
  }

  void replace(Token token, long number, boolean unsigned) {
    String type = unsigned ? "UNSIGNED" : "SIGNED";
    // A server may choose the type by the number of digits.
    replace(token, "CAST(" + number + " + 0 * " + (WIDE + byStart.size()) + " AS " + type + ")");
  }

  /** Puts a held variable in a placeholder's place, and gives its name for the caller to forget. */
  String carry(Token placeholder, Value value, boolean isProtected, HeldVariables variables) {
    String name = variables.holdUnnamed(value, isProtected);
    replace(placeholder, name);
    return name;
  }

  String sql() {
    StringBuilder sql = new StringBuilder();
    int copied = tokens.get(0).start();
    for (Map.Entry<Token, String> each : byStart.values()) {
      sql.append(tokens.sql(), copied, each.getKey().start()).append(each.getValue());
      copied = each.getKey().end();
    }
    return sql.append(tokens.sql(), copied, tokens.get(-1).end()).toString();
  }

  List<Result> relabel(List<Result> results) {
    return results.stream()
        .map(
            result ->
                result instanceof Result.Rows rows
                    ? new Result.Rows(
                        rows.columns().stream().map(this::relabel).toList(), rows.cursor())
                    : result)
        .toList();
  }

  private ResultColumn relabel(ResultColumn column) {
    String label = column.label();
    for (Map.Entry<Token, String> each : byStart.values()) {
      Token token = each.getKey();
      label = label.replace(each.getValue(), tokens.sql().substring(token.start(), token.end()));
    }
    return new ResultColumn(
        label, column.type(), column.nullable(), column.origin(), column.secret());
  }
}
