package dev.cipolla.postgresql;

import dev.cipolla.differential.Dice;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Random statements of the right types, on two tables with the same columns. Each has one answer,
 * whatever the plan.
 */
final class PgStatements {
  enum Type {
    INTEGER,
    NUMERIC,
    TEXT,
    DATE,
    MOMENT,
    BOOLEAN
  }

  static final String COLUMNS =
      "id int PRIMARY KEY, i int, b bigint, n numeric(9,2), t text, v varchar(30), c char(6), d date, s timestamp, z timestamptz, f boolean";
  private static final Map<Type, List<String>> NAMES =
      Map.of(
          Type.INTEGER,
          List.of("i", "b"),
          Type.NUMERIC,
          List.of("n"),
          Type.TEXT,
          List.of("t", "v", "c"),
          Type.DATE,
          List.of("d"),
          Type.MOMENT,
          List.of("s", "z"),
          Type.BOOLEAN,
          List.of("f"));

  /** A capital letter after $ stands for an expression of the type that starts with it. */
  private static final Map<Type, List<String>> FORMS =
      Map.of(
          Type.INTEGER,
              List.of(
                  "($I + $I)",
                  "($I - $I)",
                  "($I::bigint * $I)",
                  "($I / NULLIF($I, 0))",
                  "($I % NULLIF($I, 0))",
                  "abs($I)",
                  "length($T)",
                  "position($T in $T)",
                  "($D - $D)",
                  "$B::int",
                  "$N::bigint",
                  "(- $I)",
                  "octet_length($T)"),
          Type.NUMERIC,
              List.of(
                  "($N + $I)",
                  "($N - $N)",
                  "($N * $I)",
                  "($N / NULLIF($N, 0))",
                  "round($N, 1)",
                  "trunc($N)",
                  "ceil($N)",
                  "mod($N, 7)",
                  "extract(year from $D)",
                  "extract(dow from $M)",
                  "$I::numeric",
                  "sign($N)"),
          Type.TEXT,
              List.of(
                  "($T || $T)",
                  "($T::text || $I)",
                  "upper($T)",
                  "lower($T)",
                  "initcap($T)",
                  "substring($T from 2 for 4)",
                  "left($T, -1)",
                  "trim($T)",
                  "lpad($T, 7, '*')",
                  "replace($T, 'a', $T)",
                  "split_part($T, ' ', 1)",
                  "concat($T, $N, $B)",
                  "$N::text",
                  "$D::text",
                  "$M::text",
                  "to_char($M, 'YYYY-MM-DD HH24:MI')",
                  "md5($T)",
                  "$T::varchar(3)",
                  "$T::char(4)",
                  "reverse($T)"),
          Type.DATE, List.of("($D + ($I % 400)::int)", "$M::date", "($D - 31)"),
          Type.MOMENT,
              List.of(
                  "($M + interval '1 month 2 hours')",
                  "($D - interval '1 year')",
                  "date_trunc('week', $M)",
                  "$D::timestamp",
                  "($M AT TIME ZONE 'Europe/Rome')"),
          Type.BOOLEAN,
              List.of(
                  "($B AND $B)",
                  "($B OR $B)",
                  "(NOT $B)",
                  "($T LIKE '%a%')",
                  "($T ILIKE 'qu%')",
                  "($T LIKE 'Quill%')",
                  "($T NOT LIKE '_a%')",
                  "($B IS NOT TRUE)",
                  "($N > $I)",
                  "($D <= $M)",
                  "($T ~ '^[A-Z]')"));

  private final Dice dice;
  private List<String> tables = List.of();

  PgStatements(long seed) {
    dice = new Dice(seed);
  }

  private Type type() {
    return dice.pick(List.of(Type.values()));
  }

  private String constant(Type type) {
    return switch (type) {
      case INTEGER -> "(" + (dice.below(12) - 3) + ")";
      case NUMERIC -> dice.pick("0.00", "1.50", "(-2.25)", "7.00", "10.49", "999.99");
      case TEXT -> dice.pick("''", "'a'", "'a '", "'Banana'", "'éa b'", "'Z'", "'50%'");
      case DATE ->
          "DATE '" + dice.pick("1999-12-31", "2024-02-29", "2024-03-31", "1969-07-20") + "'";
      case MOMENT ->
          "TIMESTAMP '"
              + dice.pick(
                  "2024-02-29 00:00",
                  "2024-03-31 02:30",
                  "1999-12-31 23:59:59.999",
                  "2024-10-27 01:15")
              + "'";
      case BOOLEAN -> dice.pick("true", "false");
    };
  }

  private String column(Type type) {
    return dice.pick(tables) + "." + dice.pick(NAMES.get(type));
  }

  private String value(Type type, int depth) {
    if (depth <= 0 || dice.oneIn(5)) {
      return dice.oneIn(4) ? constant(type) : column(type);
    }
    Supplier<String> same = () -> value(type, depth - 1);
    return switch (dice.below(type == Type.BOOLEAN ? 14 : 8)) {
      case 0 ->
          "CASE WHEN "
              + value(Type.BOOLEAN, depth - 1)
              + " THEN "
              + same.get()
              + dice.maybe(2, () -> " ELSE " + same.get())
              + " END";
      case 1 ->
          dice.pick("COALESCE", "NULLIF", "GREATEST", "LEAST")
              + "("
              + column(type)
              + ", "
              + same.get()
              + ")";
      case 2, 3, 4, 5, 6, 7 ->
          Pattern.compile("\\$([A-Z])")
              .matcher(dice.pick(FORMS.get(type)))
              .replaceAll(
                  slot ->
                      Matcher.quoteReplacement(
                          value(
                              Stream.of(Type.values())
                                  .filter(other -> other.name().startsWith(slot.group(1)))
                                  .findFirst()
                                  .orElseThrow(),
                              depth - 1)));
      default -> test(type(), depth - 1);
    };
  }

  private String test(Type type, int depth) {
    String left = dice.oneIn(2) ? column(type) : value(type, depth);
    return "("
        + left
        + switch (dice.below(8)) {
          case 0 -> dice.pick(" IS NULL", " IS NOT NULL");
          case 1 -> dice.pick(" IN (", " NOT IN (") + dice.list(1, 3, () -> constant(type)) + ")";
          case 2 -> " BETWEEN " + value(type, 0) + " AND " + constant(type);
          case 3 ->
              dice.pick(" IN ", " NOT IN ", " > ALL ", " <= ANY ")
                  + "(SELECT y."
                  + dice.pick(NAMES.get(type))
                  + " FROM two y WHERE y.i "
                  + dice.pick("= ", "< ")
                  + value(Type.INTEGER, 0)
                  + ")";
          default ->
              dice.pick(" = ", " <> ", " < ", " >= ", " IS DISTINCT FROM ")
                  + (dice.oneIn(2) ? constant(type) : value(type, depth));
        }
        + ")";
  }

  String insert(String table, int id) {
    return "INSERT INTO "
        + table
        + " VALUES ("
        + id
        + ", "
        + Stream.of(
                "INTEGER", "INTEGER", "NUMERIC", "TEXT", "", "TEXT", "DATE", "MOMENT", "MOMENT",
                "BOOLEAN")
            .map(
                type ->
                    dice.oneIn(6)
                        ? "NULL"
                        : type.isEmpty()
                            ? dice.pick("'Quillfeather'", "'a'", "'a '")
                            : constant(Type.valueOf(type)))
            .collect(Collectors.joining(", "))
        + ")";
  }

  /** Equal values of it are also written alike, so it does not matter which stands for a group. */
  private String key() {
    return dice.oneIn(2)
        ? column(dice.pick(List.of(Type.NUMERIC, Type.TEXT, Type.MOMENT)))
        : value(dice.pick(List.of(Type.INTEGER, Type.DATE, Type.BOOLEAN)), 2);
  }

  private String aggregate() {
    return switch (dice.below(6)) {
          case 0 -> "count(" + dice.pick("", "DISTINCT ") + key() + ")";
          case 1, 2 ->
              dice.pick("sum(", "avg(")
                  + value(dice.pick(List.of(Type.INTEGER, Type.NUMERIC)), 1)
                  + ")";
          case 3 -> dice.pick("bool_or(", "bool_and(") + value(Type.BOOLEAN, 1) + ")";
          default ->
              dice.pick("min(", "max(")
                  + column(
                      dice.pick(
                          List.of(Type.INTEGER, Type.NUMERIC, Type.TEXT, Type.DATE, Type.MOMENT)))
                  + ")";
        }
        + dice.maybe(4, () -> " FILTER (WHERE " + value(Type.BOOLEAN, 1) + ")");
  }

  private String direction() {
    return dice.pick("", " DESC", " NULLS FIRST", " DESC NULLS LAST");
  }

  String query() {
    tables = dice.oneIn(3) ? List.of("one", "two") : List.of("one");
    String joined = dice.pick("i", "t", "d", "id");
    String from =
        " FROM one"
            + (tables.size() == 1
                ? ""
                : dice.pick(" JOIN", " LEFT JOIN", " RIGHT JOIN")
                    + " two ON one."
                    + joined
                    + " = two."
                    + joined
                    + dice.maybe(3, () -> " AND " + value(Type.BOOLEAN, 1)))
            + (dice.oneIn(4) ? "" : " WHERE " + value(Type.BOOLEAN, 2));
    String rowOrder = tables.stream().map(table -> table + ".id").collect(Collectors.joining(", "));
    String group = column(type());
    return switch (dice.below(9)) {
      case 0 ->
          "SELECT "
              + key()
              + ", "
              + dice.list(1, 3, this::aggregate)
              + from
              + " GROUP BY 1"
              + dice.maybe(3, () -> " HAVING count(*) > 1");
      case 1 -> "SELECT " + dice.list(1, 3, this::aggregate) + from;
      case 2 -> "SELECT DISTINCT " + dice.list(1, 2, this::key) + from;
      case 3 ->
          "SELECT DISTINCT ON ("
              + group
              + ") "
              + rowOrder
              + from
              + " ORDER BY "
              + group
              + direction()
              + ", "
              + column(type())
              + direction()
              + ", "
              + rowOrder;
      case 4 ->
          "SELECT "
              + rowOrder
              + ", "
              + (dice.oneIn(2)
                  ? dice.pick("rank()", "dense_rank()")
                  : dice.pick("sum(one.n)", "count(one.t)", "max(one.d)"))
              + " OVER (PARTITION BY "
              + group
              + " ORDER BY "
              + column(type())
              + direction()
              + ")"
              + from;
      case 5 ->
          "SELECT "
              + group
              + from
              + dice.pick(" UNION", " UNION ALL", " EXCEPT", " INTERSECT ALL")
              + " SELECT "
              + group.substring(4)
              + " FROM two";
      default ->
          "SELECT "
              + dice.list(1, 3, () -> value(type(), 3))
              + from
              + " ORDER BY "
              + column(type())
              + direction()
              + ", "
              + rowOrder
              + dice.maybe(2, () -> " LIMIT 5 OFFSET " + dice.below(3));
    };
  }

  String write() {
    tables = List.of("one");
    String set = dice.pick("i", "n", "t", "d", "f");
    String assignment =
        set
            + " = "
            + switch (set) {
              case "i" -> value(Type.INTEGER, 1) + " % 9";
              case "n" -> "mod(" + value(Type.NUMERIC, 2) + ", 1000)";
              case "t" -> "left(" + value(Type.TEXT, 2) + ", 12)";
              default -> value(set.equals("d") ? Type.DATE : Type.BOOLEAN, 2);
            };
    String returning = dice.maybe(2, () -> " RETURNING one.id, " + value(type(), 2));
    return (returning.contains("SELECT") ? "refused: " : "")
        + switch (dice.below(6)) {
          case 0 ->
              "DELETE FROM one WHERE id % 5 = " + dice.below(5) + " AND " + value(Type.BOOLEAN, 2);
          case 1, 2 ->
              insert("one", dice.below(24))
                  + " ON CONFLICT (id) DO "
                  + dice.pick(
                      "NOTHING",
                      "UPDATE SET v = excluded.v",
                      "UPDATE SET n = one.n + excluded.i WHERE one.f");
          case 3 ->
              "UPDATE one SET "
                  + assignment
                  + ", b = two.b FROM two WHERE two.id = one.id AND two.f";
          default -> "UPDATE one SET " + assignment + " WHERE " + value(Type.BOOLEAN, 2);
        }
        + returning;
  }
}
