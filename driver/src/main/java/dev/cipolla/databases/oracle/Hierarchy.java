package dev.cipolla.databases.oracle;

import dev.cipolla.databases.oracle.eval.TreeFunctions;
import dev.cipolla.error.Errors;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts CONNECT BY into the terms of a recursive WITH. Each row carries its level, its place in the
 * tree's order, and whatever the query asks about its ancestors, in columns that {@code *} leaves
 * out.
 */
public final class Hierarchy {
  public static final String LEVEL = "LEVEL";
  public static final String PRIOR = "PRIOR";
  public static final String ROOT = "CONNECT_BY_ROOT";
  public static final String LEAF = "CONNECT_BY_ISLEAF";
  public static final String PATH = "SYS_CONNECT_BY_PATH";

  /**
   * The parser's call in place of WHERE. It has that, START WITH, CONNECT BY and the siblings'
   * order.
   */
  static final String CLAUSES = "CONNECT BY";

  static final Expr ALWAYS = Expr.Call.of(Op.EQ, number(1), number(1));
  private static final Expr NOTHING = new Expr.Literal(Value.NULL);
  private static final String TREE = "cipolla_tree";
  private static final String PLACE = "place";
  private static final String NUMBER = "number";
  private static final String KEY = "key";
  private static final String KEYS = "keys";

  private final Tokens in;

  /** The carried columns, with their values in a root and in a child. */
  private final Map<String, List<Expr>> carried = new LinkedHashMap<>();

  private final List<Expr> asked = new ArrayList<>();

  private Hierarchy(Tokens in) {
    this.in = in;
    carry(LEVEL, new Expr.Call("CAST", "NUMBER", List.of(number(1))), childLevel());
  }

  /** A query without CONNECT BY stays as it is. */
  static Query rewrite(Query query, Tokens in) throws SQLException {
    return query.body() instanceof Query.Select select
            && select.where() instanceof Expr.Call clauses
            && clauses.name().equals(CLAUSES)
        ? new Hierarchy(in).of(query, select, clauses)
        : query;
  }

  private Query of(Query query, Query.Select select, Expr.Call clauses) throws SQLException {
    if (query.lock() != null || select.from() instanceof From.Join) {
      throw Errors.refusal(
          "CONNECT BY on a join or with FOR UPDATE, in a query on protected tables",
          "Put the join into a subquery in FROM, and lock rows with a query of their own.");
    }
    List<Query.Item> items = new ArrayList<>();
    for (Query.Item item : select.items()) {
      items.add(
          item instanceof Query.Single one
              ? new Query.Single(
                  finished(one.expr()),
                  one.label(),
                  one.aliased() || !(one.expr() instanceof Expr.Name))
              : item);
    }
    Expr where =
        clauses.arguments().get(0).equals(ALWAYS) ? null : finished(clauses.arguments().get(0));
    Expr having = select.having() == null ? null : finished(select.having());
    List<Expr> groupBy = select.groupBy().stream().map(this::finished).toList();
    List<Query.Ordering> orderBy = ordered(query.orderBy(), this::finished);
    Query.Select result =
        new Query.Select(
            select.distinct(),
            items,
            tree(select, clauses),
            where,
            groupBy,
            select.rollup(),
            having,
            select.windows());
    return new Query(query.with(), result, orderBy, query.limit(), query.offset(), null);
  }

  /** The rows of the tree in its order, under the name of their table. */
  private From tree(Query.Select select, Expr.Call clauses) throws SQLException {
    From from = select.from();
    String alias = from == null ? "DUAL" : OuterMarks.name(from);
    boolean dual =
        from == null || (from instanceof From.Named named && named.name().equals("DUAL"));
    if (from == null || dual) {
      from =
          derived(
              rows(
                  List.of(
                      new Query.Single(new Expr.Literal(OracleTypes.literal("X")), "DUMMY", true)),
                  null,
                  null),
              alias);
    }
    List<Query.Ordering> keys = new ArrayList<>();
    Expr connects =
        map(
            clauses.arguments().get(2),
            call -> {
              if (call.name().equals(PRIOR)) {
                keys.add(new Query.Ordering(call.arguments().get(0), false, null));
                return parent(own(call.arguments().get(0)));
              }
              return call.name().equals(LEVEL) || (dual && call.name().equals(OracleQueries.ROWNUM))
                  ? childLevel()
                  : null;
            });
    if (keys.stream()
        .anyMatch(
            key ->
                OracleQueries.parts(key.key())
                    .noneMatch(
                        part ->
                            part instanceof Expr.Name name
                                && !name.parts().get(0).equals("DBMS_RANDOM")))) {
      throw in.unsupported("PRIOR before something that is no value of the row");
    }
    List<Query.Item> nodes =
        new ArrayList<>(
            List.of(
                new Query.Star(null),
                item(NUMBER, window("ROW_NUMBER", siblings(select, clauses)))));
    // DUAL's tree is one line, and often a long one.
    carry(
        PLACE,
        dual
            ? Objects.requireNonNull(carried.get(LEVEL)).get(0)
            : Expr.Call.of(TreeFunctions.PLACE, NOTHING, column(NUMBER)),
        dual ? childLevel() : Expr.Call.of(TreeFunctions.PLACE, parent(PLACE), column(NUMBER)));
    if (!keys.isEmpty()) {
      // There is a loop where a row has the PRIOR values of one of its ancestors.
      nodes.add(item(KEY, window("DENSE_RANK", keys)));
      carry(
          KEYS,
          Expr.Call.of(TreeFunctions.KEYS, NOTHING, column(KEY)),
          Expr.Call.of(TreeFunctions.KEYS, parent(KEYS), column(KEY)));
      if (clauses.option() != null) {
        Expr seen = Expr.Call.of(TreeFunctions.SEEN, parent(KEYS), column(KEY));
        connects = Expr.Call.of(Op.AND, connects, Expr.Call.of("IS NULL", seen));
      }
    }
    return walk(
        derived(rows(nodes, from, null), alias), alias, clauses.arguments().get(1), connects);
  }

  /** Goes from the roots to their children, and on. */
  private From walk(From source, String alias, Expr start, Expr connects) {
    From tree = new From.Named(null, TREE, null);
    // A child must not find its parent's columns under the names of its own.
    From parents =
        derived(
            rows(
                carried.keySet().stream()
                    .map(name -> item("parent " + name, column(name)))
                    .toList(),
                tree,
                null),
            "cipolla_parent");
    Query.Body roots =
        rows(values(alias, name -> value(name, 0)), source, atLevel(start, number(1)));
    Query.Body children =
        rows(
            values(alias, name -> value(name, 1)),
            new From.Join(From.JoinKind.INNER, parents, source, connects, List.of(), false),
            null);
    Query.Cte whole =
        new Query.Cte(
            TREE,
            List.of(),
            Query.of(new Query.SetOperation(Query.SetKind.UNION, true, roots, children)),
            true);
    List<Query.Ordering> order = List.of(new Query.Ordering(column(PLACE), false, null));
    List<Query.Item> shown = values(TREE, Hierarchy::column);
    // In this order, a row has children if the next one is a level deeper.
    shown.add(
        item(
            LEAF,
            Expr.Call.of(
                "DECODE",
                window("LEAD", order, column(LEVEL)),
                Expr.Call.of("+", column(LEVEL), number(1)),
                number(0),
                number(1))));
    return new From.Derived(
        new Query(List.of(whole), rows(shown, tree, null), order, null, null, null),
        alias,
        List.of(),
        false);
  }

  /** ORDER SIBLINGS BY, which may name an item of the select list. */
  private List<Query.Ordering> siblings(Query.Select select, Expr.Call clauses)
      throws SQLException {
    List<Query.Ordering> written = ((Expr.Windowed) clauses.arguments().get(3)).orderBy();
    if (written.stream()
        .anyMatch(
            key -> key.key() instanceof Expr.Literal || key.key() instanceof Expr.Parameter)) {
      throw in.unsupported("a position in ORDER SIBLINGS BY");
    }
    return ordered(
        written,
        key ->
            select.items().stream()
                .flatMap(
                    item ->
                        item instanceof Query.Single one
                                && one.aliased()
                                && key.equals(new Expr.Name(List.of(one.label())))
                            ? Stream.of(one.expr())
                            : Stream.empty())
                .findFirst()
                .orElse(key));
  }

  /** An expression on the rows of the finished tree. */
  private Expr finished(Expr expr) {
    return map(
        expr,
        call ->
            switch (call.name()) {
              case LEVEL, LEAF -> column(call.name());
              case PRIOR, ROOT, PATH ->
                  call.arguments().size() == (call.name().equals(PATH) ? 2 : 1)
                      ? column(inherited(call))
                      : null;
              default -> null;
            });
  }

  /** Carries what a call asks about a row's ancestors, and gives its column. */
  private String inherited(Expr.Call call) {
    String name = nameOf(call);
    Expr operand = call.arguments().get(0);
    Expr inRoot = atLevel(operand, number(1));
    switch (call.name()) {
      case PRIOR -> carry(name, Expr.Call.of("NULLIF", inRoot, inRoot), parent(own(operand)));
      case ROOT -> carry(name, inRoot, parent(name));
      default -> {
        Expr separator = call.arguments().get(1);
        carry(
            name,
            Expr.Call.of(TreeFunctions.PATH, NOTHING, separator, inRoot),
            Expr.Call.of(
                TreeFunctions.PATH, parent(name), separator, atLevel(operand, childLevel())));
      }
    }
    return name;
  }

  /** Carries a row's own value for its children, and gives its column. */
  private String own(Expr expr) {
    carry(nameOf(expr), atLevel(expr, number(1)), atLevel(expr, childLevel()));
    return nameOf(expr);
  }

  private String nameOf(Expr expr) {
    if (!asked.contains(expr)) {
      asked.add(expr);
    }
    return "value " + asked.indexOf(expr);
  }

  private void carry(String name, Expr inRoot, Expr inChild) {
    carried.put(name, List.of(inRoot, inChild));
  }

  private Expr value(String name, int branch) {
    return Objects.requireNonNull(carried.get(name)).get(branch);
  }

  /** A table's own columns, and then the carried ones. */
  private List<Query.Item> values(String table, Function<String, Expr> value) {
    List<Query.Item> items = new ArrayList<>(List.of(new Query.Star(table)));
    carried.keySet().forEach(name -> items.add(item(name, value.apply(name))));
    return items;
  }

  private static Expr atLevel(Expr expr, Expr level) {
    return map(expr, call -> call.name().equals(LEVEL) ? level : null);
  }

  private static Expr childLevel() {
    return Expr.Call.of("+", parent(LEVEL), number(1));
  }

  private static Expr parent(String name) {
    return column("parent " + name);
  }

  private static Expr column(String name) {
    return new Expr.Name(List.of(Query.UNLISTED + name));
  }

  private static Query.Item item(String name, Expr value) {
    return new Query.Single(value, Query.UNLISTED + name, true);
  }

  private static Expr number(long value) {
    return new Expr.Literal(Value.of(value));
  }

  static Expr window(String function, List<Query.Ordering> order, Expr... arguments) {
    return new Expr.Windowed(function, List.of(arguments), List.of(), order, null);
  }

  private static Query.Select rows(
      List<Query.Item> items, @Nullable From from, @Nullable Expr where) {
    return new Query.Select(false, items, from, where, List.of(), false, null);
  }

  private static From derived(Query.Body rows, String alias) {
    return new From.Derived(Query.of(rows), alias, List.of(), false);
  }

  private static List<Query.Ordering> ordered(
      List<Query.Ordering> order, UnaryOperator<Expr> change) {
    return order.stream()
        .map(key -> new Query.Ordering(change.apply(key.key()), key.descending(), key.nullsFirst()))
        .toList();
  }

  /** Replaces the calls for which there is a replacement. Subqueries stay as they are. */
  private static Expr map(Expr expr, Function<Expr.Call, @Nullable Expr> replacement) {
    UnaryOperator<Expr> one = part -> map(part, replacement);
    UnaryOperator<List<Expr>> all = parts -> parts.stream().map(one).toList();
    if (expr instanceof Expr.Call call) {
      Expr other = replacement.apply(call);
      return other != null
          ? other
          : new Expr.Call(call.name(), call.option(), all.apply(call.arguments()));
    } else if (expr instanceof Expr.Aggregate sum) {
      return new Expr.Aggregate(
          sum.name(),
          sum.distinct(),
          all.apply(sum.arguments()),
          ordered(sum.orderBy(), one),
          sum.separator());
    } else if (expr instanceof Expr.Windowed over) {
      return new Expr.Windowed(
          over.name(),
          all.apply(over.arguments()),
          all.apply(over.partitionBy()),
          ordered(over.orderBy(), one),
          over.frame());
    } else if (expr instanceof Expr.Quantified test) {
      return new Expr.Quantified(
          one.apply(test.left()), test.comparison(), test.all(), test.query());
    }
    return expr instanceof Expr.Row row ? new Expr.Row(all.apply(row.values())) : expr;
  }
}
