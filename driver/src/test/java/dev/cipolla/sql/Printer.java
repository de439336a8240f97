package dev.cipolla.sql;

import dev.cipolla.databases.mysql.MySqlLanguage;
import dev.cipolla.value.Text;
import dev.cipolla.value.Value;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes a tree back as MySQL, with every parenthesis that its shape implies. */
final class Printer {
  static final Syntax MYSQL = new Syntax(new MySqlLanguage(), 80402, false, true, false);

  private Printer() {}

  static String query(Query query) {
    String with = join(query.with(), cte -> cte.name() + " AS (" + query(cte.query()) + ")");
    return (with.isEmpty() ? "" : "WITH " + with + " ")
        + body(query.body())
        + order(query.orderBy())
        + optional(" LIMIT ", query.limit())
        + optional(" OFFSET ", query.offset());
  }

  private static String body(Query.Body body) {
    if (body instanceof Query.Nested nested) {
      return "(" + query(nested.query()) + ")";
    } else if (body instanceof Query.SetOperation set) {
      String operator = set.kind() + (set.all() ? " ALL" : "");
      return "((" + body(set.left()) + ") " + operator + " (" + body(set.right()) + "))";
    }
    Query.Select select = (Query.Select) body;
    return (select.distinct() ? "SELECT DISTINCT " : "SELECT ")
        + join(select.items(), Printer::item)
        + (select.from() == null ? "" : " FROM " + from(select.from()))
        + optional(" WHERE ", select.where())
        + (select.groupBy().isEmpty() ? "" : " GROUP BY " + join(select.groupBy(), Printer::expr))
        + (select.rollup() ? " WITH ROLLUP" : "")
        + optional(" HAVING ", select.having());
  }

  private static String item(Query.Item item) {
    if (item instanceof Query.Star star) {
      return star.table() == null ? "*" : star.table() + ".*";
    }
    Query.Single single = (Query.Single) item;
    return expr(single.expr()) + " AS " + CallWriter.quote(single.label(), MYSQL);
  }

  private static String from(From from) {
    if (from instanceof From.Named table) {
      return table.name() + " " + table.exposedName();
    } else if (from instanceof From.Derived table) {
      return "(" + query(table.query()) + ") " + table.alias();
    }
    From.Join join = (From.Join) from;
    return ("(" + from(join.left()) + (join.natural() ? " NATURAL " : " "))
        + (join.kind() + " JOIN " + from(join.right()) + optional(" ON ", join.on()))
        + (join.using().isEmpty() ? ")" : " USING (" + String.join(", ", join.using()) + "))");
  }

  static String expr(Expr expr) {
    if (expr instanceof Expr.Call call) {
      List<String> arguments = call.arguments().stream().map(Printer::expr).toList();
      return CallWriter.write(call.name(), call.option(), arguments, MYSQL);
    } else if (expr instanceof Expr.Literal literal) {
      return literal(literal.value());
    } else if (expr instanceof Expr.Name name) {
      return "`" + String.join("`.`", name.parts()) + "`";
    } else if (expr instanceof Expr.Aggregate call) {
      String arguments = call.arguments().isEmpty() ? "*" : join(call.arguments(), Printer::expr);
      return (call.name() + (call.distinct() ? "(DISTINCT " : "(") + arguments)
          + order(call.orderBy())
          + (call.separator() == null ? ")" : " SEPARATOR '" + call.separator() + "')");
    } else if (expr instanceof Expr.Windowed call) {
      String partition = join(call.partitionBy(), Printer::expr);
      return (call.name() + "(" + join(call.arguments(), Printer::expr) + ") OVER (")
          + (partition.isEmpty() ? "" : "PARTITION BY " + partition)
          + (order(call.orderBy()) + frame(call.frame()) + ")");
    } else if (expr instanceof Expr.Row row) {
      return "(" + join(row.values(), Printer::expr) + ")";
    } else if (expr instanceof Expr.Subquery subquery) {
      return "(" + query(subquery.query()) + ")";
    } else if (expr instanceof Expr.Exists exists) {
      return "EXISTS (" + query(exists.query()) + ")";
    } else if (expr instanceof Expr.Quantified test) {
      String operator = test.comparison() + (test.all() ? " ALL" : " ANY");
      return "(" + expr(test.left()) + " " + operator + " (" + query(test.query()) + "))";
    }
    return ((Expr.Variable) expr).text();
  }

  private static String literal(Value value) {
    Object content = value.content();
    if (content == null) {
      return "NULL";
    } else if (content instanceof byte[] bytes) {
      return (value.type().unsigned() ? "x'" : "_binary x'")
          + HexFormat.of().formatHex(bytes)
          + "'";
    } else if (content instanceof java.math.BigDecimal decimal && decimal.scale() == 0) {
      return decimal + ".";
    } else if (content instanceof Number) {
      return content + (content instanceof Double && !("" + content).contains("E") ? "e0" : "");
    }
    String kind =
        value.type().kind().name().replace("VARCHAR", "").replace("DATETIME", "TIMESTAMP");
    return kind + CallWriter.quote(Text.of(content, value.type()), MYSQL);
  }

  private static String frame(Expr.Frame frame) {
    return frame == null
        ? ""
        : (frame.rows() ? " ROWS" : " RANGE")
            + (" BETWEEN " + bound(frame.start()) + " AND " + bound(frame.end()));
  }

  private static String bound(Expr.Bound bound) {
    String offset = bound.offset() == null ? "UNBOUNDED" : expr(bound.offset());
    return bound.direction() == 0
        ? "CURRENT ROW"
        : offset + (bound.direction() < 0 ? " PRECEDING" : " FOLLOWING");
  }

  private static String order(List<Query.Ordering> keys) {
    String list = join(keys, key -> expr(key.key()) + (key.descending() ? " DESC" : ""));
    return list.isEmpty() ? "" : " ORDER BY " + list;
  }

  private static String optional(String keyword, Expr expr) {
    return expr == null ? "" : keyword + expr(expr);
  }

  private static <T> String join(List<T> items, Function<T, String> text) {
    return items.stream().map(text).collect(Collectors.joining(", "));
  }
}
