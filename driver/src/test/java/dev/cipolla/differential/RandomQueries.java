package dev.cipolla.differential;

import dev.cipolla.differential.Domain.Family;
import dev.cipolla.differential.RandomSchema.Field;
import dev.cipolla.differential.RandomSchema.Relation;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Queries that have one right answer. */
final class RandomQueries {
  /** A FROM clause, its columns, and the keys that put its rows in a total order. */
  private record Source(String sql, List<Field> scope, List<String> keys) {}

  private final Dice dice;
  private final RandomSchema schema;
  private final RandomExpressions expressions;

  RandomQueries(Dice dice, RandomSchema schema, RandomExpressions expressions) {
    this.dice = dice;
    this.schema = schema;
    this.expressions = expressions;
  }

  Probe next() {
    return switch (dice.below(10)) {
      case 0, 1, 2 -> grouped(source());
      case 3 -> combined();
      case 4 -> windowed(source());
      default -> rows(source());
    };
  }

  private Source source() {
    Source source = table();
    for (int joins = 0; joins < 2 && dice.oneIn(3); joins++) {
      Source right = table();
      String on =
          expressions.link(source.scope(), right.scope())
              + dice.maybe(4, () -> " AND " + expressions.condition(right.scope(), 0));
      String join = dice.pick(" JOIN ", " JOIN ", " LEFT JOIN ", " RIGHT JOIN ");
      source =
          new Source(
              source.sql() + join + right.sql() + " ON " + on,
              Stream.concat(source.scope().stream(), right.scope().stream()).toList(),
              Stream.concat(source.keys().stream(), right.keys().stream()).toList());
    }
    return source;
  }

  private Source table() {
    Relation table = dice.oneIn(8) ? schema.view : dice.pick(schema.tables);
    String alias = expressions.alias();
    String sql = table.name();
    if (dice.oneIn(6)) {
      String order = " ORDER BY " + sortKey(dice.pick(table.fields()).name()) + ", id LIMIT 8";
      sql = "(SELECT * FROM " + sql + where(table.as(sql)) + dice.maybe(3, () -> order) + ")";
    }
    return new Source(sql + " " + alias, table.as(alias), List.of(alias + ".id"));
  }

  private String where(List<Field> scope) {
    return dice.oneIn(4) ? "" : " WHERE " + expressions.condition(scope, dice.below(3));
  }

  private String sortKey(String key) {
    return key + dice.maybe(3, () -> " DESC");
  }

  private String limit() {
    return dice.maybe(2, () -> " LIMIT " + dice.below(6) + dice.maybe(3, () -> " OFFSET 2"));
  }

  private Probe rows(Source source) {
    List<Field> scope = source.scope();
    String items = dice.oneIn(8) ? "*" : dice.list(1, 3, () -> item(scope));
    boolean ordered = dice.oneIn(2);
    List<String> keys = new ArrayList<>(dice.several(0, 2, () -> sortKey(orderKey(scope))));
    keys.addAll(source.keys());
    String sql = "SELECT " + items + " FROM " + source.sql() + where(scope);
    boolean loose = ordered && (source.keys().size() > 1 || sql.contains("(SELECT"));
    return probe(
        sql + (ordered ? " ORDER BY " + String.join(", ", keys) + limit() : ""), ordered, loose);
  }

  /** A bare number would name a column of the result. */
  private String orderKey(List<Field> scope) {
    String key = dice.oneIn(4) ? expressions.any(scope, 1) : dice.pick(scope).name();
    return key.matches("\\d+") ? dice.pick(scope).name() : key;
  }

  private String item(List<Field> scope) {
    if (dice.oneIn(10)) {
      String template = dice.pick("COUNT(%s)", "MAX(%s)", "SUM(%s)");
      return expressions.subquery(scope, Family.NUMBER, template, 0) + " AS " + expressions.alias();
    }
    return expressions.any(scope, 2) + dice.maybe(3, () -> " AS " + expressions.alias());
  }

  private Probe grouped(Source source) {
    List<Field> scope = source.scope();
    List<String> keys = dice.several(0, 2, () -> groupKey(scope)).stream().distinct().toList();
    String from = " FROM " + source.sql() + where(scope);
    if (!keys.isEmpty() && dice.oneIn(4)) {
      return probe("SELECT DISTINCT " + String.join(", ", keys) + from, false, true);
    }
    List<String> items = new ArrayList<>(keys);
    items.addAll(
        dice.several(1, 3, () -> expressions.aggregate(scope) + " AS " + expressions.alias()));
    String sql = "SELECT " + String.join(", ", items) + from;
    if (keys.isEmpty()) {
      return probe(sql, false, true);
    }
    boolean rollup = dice.oneIn(8);
    sql += " GROUP BY " + String.join(", ", keys) + (rollup ? " WITH ROLLUP" : "");
    String measure = dice.pick("COUNT(*)", "SUM(" + expressions.of(Family.NUMBER, scope, 0) + ")");
    sql += dice.maybe(3, () -> " HAVING " + measure + " > " + dice.below(3));
    boolean ordered = !rollup && dice.oneIn(2);
    String order = dice.maybe(2, () -> sortKey(measure) + ", ") + String.join(", ", keys);
    return probe(sql + (ordered ? " ORDER BY " + order + limit() : ""), ordered, true);
  }

  private String groupKey(List<Field> scope) {
    String number = dice.pick(RandomExpressions.fields(scope, Family.NUMBER)).name();
    return dice.oneIn(6) ? number + dice.pick(" % 2", " > 1") : dice.pick(scope).name();
  }

  private Probe combined() {
    Family family = dice.pick(List.of(Family.NUMBER, Family.NUMBER, Family.TEXT, Family.DATE));
    Supplier<String> side =
        () -> {
          Source table = table();
          String item = expressions.of(family, table.scope(), dice.below(2));
          return "SELECT " + item + " AS v FROM " + table.sql() + where(table.scope());
        };
    String operator =
        dice.pick(" UNION ", " UNION ALL ", " INTERSECT ", " EXCEPT ", " EXCEPT ALL ");
    String sql = side.get() + operator + side.get();
    return switch (dice.below(4)) {
      case 0 -> probe(sql + " ORDER BY " + sortKey("v") + limit(), true, true);
      case 1 -> probe("WITH w AS (" + sql + ") SELECT v, COUNT(*) FROM w GROUP BY v", false, true);
      default -> probe(sql, false, true);
    };
  }

  private Probe windowed(Source source) {
    List<Field> scope = source.scope();
    String partition = dice.maybe(2, () -> "PARTITION BY " + dice.pick(scope).name() + " ");
    String ties = "ORDER BY " + sortKey(dice.pick(scope).name());
    String total = ties + ", " + String.join(", ", source.keys());
    String number = expressions.of(Family.NUMBER, scope, 0);
    String call =
        switch (dice.below(5)) {
          case 0 -> dice.pick("RANK()", "DENSE_RANK()") + " OVER (" + partition + ties;
          case 1 -> dice.pick("ROW_NUMBER()", "NTILE(3)") + " OVER (" + partition + total;
          case 2 ->
              (dice.pick("LAG(", "LEAD(", "FIRST_VALUE(") + dice.pick(scope).name())
                  + (") OVER (" + partition + total);
          case 3 ->
              (dice.pick("SUM(", "MAX(", "AVG(") + number + ") OVER (" + partition + total)
                  + " ROWS BETWEEN 1 PRECEDING AND 2 FOLLOWING";
          default ->
              dice.pick("SUM(", "COUNT(") + number + ") OVER (" + partition + dice.pick(ties, "");
        };
    String keys = String.join(", ", source.keys());
    return probe(
        "SELECT " + keys + ", " + call + ") AS w FROM " + source.sql() + where(scope),
        false,
        false);
  }

  /** Turns the marked literals into parameters, for one statement in three. */
  Probe probe(String template, boolean ordered, boolean loose) {
    boolean prepared = dice.oneIn(3);
    StringBuilder sql = new StringBuilder();
    List<Object> parameters = new ArrayList<>();
    String[] parts = template.split(RandomExpressions.BINDABLE, -1);
    for (int i = 0; i < parts.length; i++) {
      boolean bound = prepared && i % 2 == 1 && !dice.oneIn(4);
      sql.append(bound ? "?" : parts[i]);
      if (bound) {
        parameters.add(parameter(parts[i]));
      }
    }
    return new Probe(sql.toString(), parameters, ordered, loose);
  }

  private static Object parameter(String literal) {
    if (literal.equals("NULL")) {
      return null;
    } else if (literal.startsWith("'")) {
      String text = literal.substring(1, literal.length() - 1);
      return text.matches("\\d{4}-\\d\\d-\\d\\d") ? LocalDate.parse(text) : text;
    } else if (literal.startsWith("x")) {
      return HexFormat.of().parseHex(literal, 2, literal.length() - 1);
    } else if (literal.contains("e")) {
      return Double.valueOf(literal);
    }
    return literal.contains(".") || literal.length() > 18
        ? new BigDecimal(literal)
        : (Object) Long.valueOf(literal);
  }
}
