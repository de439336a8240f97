package dev.cipolla.databases.oracle;

import dev.cipolla.error.Errors;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts ROWNUM and the outer join mark into the terms of standard SQL. */
public final class OracleQueries {
  /** The name of the call that the parser makes of it. One that is left in a tree is refused. */
  public static final String ROWNUM = "ROWNUM";

  /** Likewise, around the column that it follows. */
  public static final String OUTER = "(+)";

  private static final Expr NUMBERING =
      new Expr.Windowed("ROW_NUMBER", List.of(), List.of(), List.of(), null);

  /** A WHERE, taken apart into the most rows that ROWNUM lets pass and the other conditions. */
  private record Limited(@Nullable Expr where, @Nullable Expr limit) {}

  private OracleQueries() {}

  static Query rewrite(Query parsed, Tokens in) throws SQLException {
    Query query = Hierarchy.rewrite(parsed, in);
    if (query.body() instanceof Query.SetOperation) {
      return new Query(
          query.with(),
          body(query.body(), in),
          query.orderBy(),
          query.limit(),
          query.offset(),
          query.lock());
    }
    if (!(query.body() instanceof Query.Select written)) {
      return query;
    }
    Query.Select select = OuterMarks.rewrite(written, in);
    Limited limited = limited(select.where());
    boolean grouped =
        !select.groupBy().isEmpty()
            || select.having() != null
            || selects(select, part -> part instanceof Expr.Aggregate);
    boolean numbered = selects(select, part -> is(part, ROWNUM));
    boolean last =
        !grouped
            && !select.distinct()
            && query.orderBy().isEmpty()
            && query.limit() == null
            && query.offset() == null
            && !selects(select, part -> part instanceof Expr.Windowed);
    From from = select.from();
    Expr where = limited.where();
    Expr limit = query.limit();
    if (limited.limit() != null
        && last
        && (!numbered || !isOneTable(from) || query.lock() != null)) {
      limit = limited.limit();
    } else if (limited.limit() != null) {
      if (from == null || !isOneTable(from) || query.lock() != null) {
        throw Errors.refusal(
            "ROWNUM on a join, or with FOR UPDATE, in a query that also groups or sorts",
            "Put the part with ROWNUM into a subquery of its own.");
      }
      Query.Select all =
          new Query.Select(
              false, List.of(new Query.Star(null)), from, where, List.of(), false, null);
      from =
          new From.Derived(
              new Query(List.of(), all, List.of(), limited.limit(), null, null),
              OuterMarks.name(from),
              List.of(),
              false);
      where = null;
    }
    List<Query.Item> items =
        grouped ? select.items() : select.items().stream().map(OracleQueries::numbered).toList();
    Query.Select result =
        new Query.Select(
            select.distinct(),
            items,
            from,
            where,
            select.groupBy(),
            select.rollup(),
            select.having(),
            select.windows());
    return new Query(query.with(), result, query.orderBy(), limit, query.offset(), query.lock());
  }

  private static Query.Body body(Query.Body body, Tokens in) throws SQLException {
    if (body instanceof Query.SetOperation set) {
      return new Query.SetOperation(
          set.kind(), set.all(), body(set.left(), in), body(set.right(), in));
    }
    Query query = rewrite(Query.of(body), in);
    return query.limit() == null ? query.body() : new Query.Nested(query);
  }

  private static boolean isOneTable(@Nullable From from) {
    return from instanceof From.Named || from instanceof From.Derived;
  }

  private static boolean selects(Query.Select select, Predicate<Expr> test) {
    return select.items().stream()
        .anyMatch(
            item -> item instanceof Query.Single single && parts(single.expr()).anyMatch(test));
  }

  private static Query.Item numbered(Query.Item item) {
    return item instanceof Query.Single single
        ? new Query.Single(
            replace(single.expr(), ROWNUM, call -> NUMBERING), single.label(), single.aliased())
        : item;
  }

  /** An UPDATE or DELETE with its bound on ROWNUM as a limit. */
  static Statement limited(Statement write) {
    if (write instanceof Statement.Update update && update.limit() == null) {
      Limited rows = limited(update.where());
      return new Statement.Update(
          update.with(),
          update.from(),
          update.assignments(),
          rows.where(),
          update.orderBy(),
          rows.limit(),
          false);
    } else if (write instanceof Statement.Delete delete && delete.limit() == null) {
      Limited rows = limited(delete.where());
      return new Statement.Delete(
          delete.with(),
          delete.targets(),
          delete.from(),
          rows.where(),
          delete.orderBy(),
          rows.limit(),
          false);
    }
    return write;
  }

  private static Limited limited(@Nullable Expr where) {
    List<Expr> rest = new ArrayList<>();
    Expr limit = null;
    for (Expr condition : conjuncts(where)) {
      Expr count = limit == null && condition instanceof Expr.Call call ? count(call) : null;
      if (count == null) {
        rest.add(condition);
      } else {
        limit = count;
      }
    }
    return new Limited(limit == null ? where : all(rest), limit);
  }

  /** The most rows that the condition lets pass, if it is an upper bound on ROWNUM. */
  private static @Nullable Expr count(Expr.Call call) {
    if (call.arguments().size() != 2) {
      return null;
    }
    boolean mirrored = is(call.arguments().get(1), ROWNUM);
    Expr bound = call.arguments().get(mirrored ? 0 : 1);
    if (!is(call.arguments().get(mirrored ? 1 : 0), ROWNUM)) {
      return null;
    }
    Expr zero = new Expr.Literal(Value.of(0));
    Expr one = new Expr.Literal(Value.of(1));
    Expr count;
    if (call.name().equals(mirrored ? Op.GE : Op.LE)) {
      count = Expr.Call.of("FLOOR", bound);
    } else if (call.name().equals(mirrored ? Op.GT : Op.LT)) {
      count = Expr.Call.of("-", Expr.Call.of("CEIL", bound), one);
    } else if (call.name().equals(Op.EQ)) {
      // No row is the second unless one has been the first.
      count = Expr.Call.of("DECODE", bound, one, one);
    } else {
      return null;
    }
    return new Expr.Call(
        "CAST",
        "NUMBER(18)",
        List.of(Expr.Call.of("GREATEST", Expr.Call.of("COALESCE", count, zero), zero)));
  }

  static boolean is(Expr expr, String name) {
    return expr instanceof Expr.Call call && call.name().equals(name);
  }

  static List<Expr> conjuncts(@Nullable Expr condition) {
    if (condition instanceof Expr.Call call && call.name().equals(Op.AND)) {
      return call.arguments().stream().flatMap(part -> conjuncts(part).stream()).toList();
    }
    return condition == null ? List.of() : List.of(condition);
  }

  static @Nullable Expr all(List<Expr> conditions) {
    return conditions.size() > 1
        ? new Expr.Call(Op.AND, null, List.copyOf(conditions))
        : conditions.stream().findFirst().orElse(null);
  }

  /** The expression and all within its calls. */
  static Stream<Expr> parts(Expr expr) {
    List<Expr> arguments = expr instanceof Expr.Call call ? call.arguments() : List.of();
    return Stream.concat(Stream.of(expr), arguments.stream().flatMap(OracleQueries::parts));
  }

  static Expr replace(Expr expr, String name, Function<Expr.Call, Expr> replacement) {
    if (!(expr instanceof Expr.Call call)) {
      return expr;
    }
    return call.name().equals(name)
        ? replacement.apply(call)
        : new Expr.Call(
            call.name(),
            call.option(),
            call.arguments().stream().map(part -> replace(part, name, replacement)).toList());
  }
}
