package dev.cipolla.databases.oracle;

import dev.cipolla.sql.Expr;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.OperandParser;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Turns a list of tables whose conditions have Oracle's {@code (+)} into LEFT JOINs. */
final class OuterMarks {
  private final Tokens in;
  private final Map<String, From> tables = new LinkedHashMap<>();

  /** The conditions of each table that may be missing. */
  private final Map<String, List<Expr>> optional = new LinkedHashMap<>();

  private OuterMarks(Tokens in) {
    this.in = in;
  }

  static Query.Select rewrite(Query.Select select, Tokens in) throws SQLException {
    From from = select.from();
    boolean marked =
        OracleQueries.conjuncts(select.where()).stream()
            .anyMatch(condition -> !marks(condition).isEmpty());
    return from == null || !marked ? select : new OuterMarks(in).joined(select, from);
  }

  static String name(From table) {
    return table instanceof From.Named named ? named.exposedName() : ((From.Derived) table).alias();
  }

  private Query.Select joined(Query.Select select, From written) throws SQLException {
    list(written);
    List<Expr> rest = new ArrayList<>();
    for (Expr condition : OracleQueries.conjuncts(select.where())) {
      (marks(condition).isEmpty()
              ? rest
              : optional.computeIfAbsent(markedTable(condition), table -> new ArrayList<>()))
          .add(condition);
    }
    From from = null;
    Set<String> waiting = new LinkedHashSet<>(tables.keySet());
    while (!waiting.isEmpty()) {
      String next = next(waiting);
      waiting.remove(next);
      From table = Objects.requireNonNull(tables.get(next));
      List<Expr> on =
          optional.getOrDefault(next, List.of()).stream()
              .map(
                  condition ->
                      OracleQueries.replace(
                          condition, OracleQueries.OUTER, mark -> mark.arguments().get(0)))
              .toList();
      if (from == null && !on.isEmpty()) {
        throw in.unsupported("(+) on every table");
      }
      From.JoinKind kind = on.isEmpty() ? From.JoinKind.INNER : From.JoinKind.LEFT;
      from =
          from == null
              ? table
              : new From.Join(kind, from, table, OracleQueries.all(on), List.of(), false);
    }
    // The tables may have changed places, and * keeps their written order.
    List<Query.Item> items = new ArrayList<>();
    for (Query.Item item : select.items()) {
      boolean everything = item instanceof Query.Star star && star.table() == null;
      items.addAll(
          everything ? tables.keySet().stream().map(Query.Star::new).toList() : List.of(item));
    }
    return new Query.Select(
        select.distinct(),
        items,
        from,
        OracleQueries.all(rest),
        select.groupBy(),
        select.rollup(),
        select.having(),
        select.windows());
  }

  private void list(From from) throws SQLException {
    if (from instanceof From.Join join) {
      if (join.on() != null || join.natural() || !join.using().isEmpty()) {
        throw in.unsupported("(+) together with JOIN");
      }
      list(join.left());
      list(join.right());
    } else if (tables.put(name(from), from) != null) {
      throw in.unsupported("(+) among tables of the same name");
    }
  }

  /** A required table, or else an optional one whose partners have all been joined. */
  private String next(Set<String> waiting) throws SQLException {
    for (String table : waiting) {
      if (!optional.containsKey(table)) {
        return table;
      }
    }
    for (String table : waiting) {
      List<String> partners =
          optional.getOrDefault(table, List.of()).stream().flatMap(OuterMarks::unmarked).toList();
      if (!partners.isEmpty()
          && partners.stream()
              .allMatch(partner -> tables.containsKey(partner) && !waiting.contains(partner))) {
        return table;
      }
    }
    throw in.unsupported("(+) that joins a table to itself, to none, or to an unqualified column");
  }

  private String markedTable(Expr condition) throws SQLException {
    List<String> marked = marks(condition).stream().distinct().toList();
    boolean plain =
        OracleQueries.parts(condition)
            .allMatch(
                part ->
                    part instanceof Expr.Call call
                        ? !call.name().equals(Op.OR)
                        : part instanceof Expr.Name
                            || part instanceof Expr.Literal
                            || part instanceof Expr.Parameter);
    if (marked.size() > 1 || !plain || !tables.containsKey(marked.get(0))) {
      throw in.unsupported(
          "(+) on an unqualified column, on two tables, or beside OR or a subquery");
    }
    return marked.get(0);
  }

  /** The tables of the marked columns. */
  private static List<String> marks(Expr condition) {
    return OracleQueries.parts(condition)
        .filter(part -> OracleQueries.is(part, OracleQueries.OUTER))
        .map(mark -> table(((Expr.Call) mark).arguments().get(0)))
        .toList();
  }

  /** The tables of the other columns. */
  private static Stream<String> unmarked(Expr condition) {
    return OracleQueries.parts(
            OracleQueries.replace(condition, OracleQueries.OUTER, mark -> OperandParser.NULL))
        .filter(Expr.Name.class::isInstance)
        .map(OuterMarks::table);
  }

  private static String table(Expr column) {
    List<String> parts = ((Expr.Name) column).parts();
    return parts.size() > 1 ? parts.get(parts.size() - 2) : "";
  }
}
