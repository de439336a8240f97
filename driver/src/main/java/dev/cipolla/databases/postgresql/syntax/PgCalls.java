package dev.cipolla.databases.postgresql.syntax;

import dev.cipolla.eval.Context;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Grammar;
import dev.cipolla.sql.Keywords;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.OperandParser;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads calls of functions and aggregates, those with a syntax of their own included. */
final class PgCalls {
  /** Written without parentheses, unless those hold a precision. */
  static final Set<String> BARE =
      Keywords.setOf(
          """
      CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP CURRENT_USER CURRENT_ROLE
      SESSION_USER USER CURRENT_CATALOG CURRENT_SCHEMA""");

  /** These leave NULLs out, so that FILTER can be written as a CASE. */
  private static final Pattern STRICT_AGGREGATES =
      Pattern.compile(
          "COUNT|SUM|AVG|MIN|MAX|EVERY|ANY_VALUE|STRING_AGG|CORR|XMLAGG|VARIANCE|(BOOL|BIT)_(AND|OR|XOR)|STDDEV(_POP|_SAMP)?|(CO)?VAR_(POP|SAMP)|REGR_\\w+|RANGE_\\w*AGG");

  private static final Pattern OTHER_AGGREGATES =
      Pattern.compile("(ARRAY|JSONB?|JSONB?_OBJECT)_AGG\\w*|JSON_(ARRAY|OBJECT)AGG");
  private static final Pattern MAKES_ROWS =
      Pattern.compile(
          "GENERATE_S\\w+|UNNEST|REGEXP_MATCHES|\\w+_TO_TABLE|JSONB?_(ARRAY_ELEMENTS\\w*|EACH\\w*|OBJECT_KEYS|PATH_QUERY|\\w+_RECORDSET)");
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_$]*");

  private final Grammar grammar;
  private final Tokens in;
  private final Context.Loader<Expr> beforeIn;

  /** {@code beforeIn} reads an argument that ends before IN. */
  PgCalls(Grammar grammar, Context.Loader<Expr> beforeIn) {
    this.grammar = grammar;
    this.in = grammar.in;
    this.beforeIn = beforeIn;
  }

  boolean comesNext() {
    boolean named = in.atIdentifier() || in.at("CAST") || in.at("LEFT") || in.at("RIGHT");
    return BARE.contains(in.peek().key())
        || (named && (in.peek(1).is("(") || (in.peek(1).is(".") && in.peek(3).is("("))));
  }

  Expr read() throws SQLException {
    if (BARE.contains(in.peek().key())) {
      String name = in.next().key();
      String precision =
          !in.accept("(", ")") && in.accept("(") ? Long.toString(in.integer()) : null;
      if (precision != null) {
        in.expect(")");
      }
      return new Expr.Call(name, precision, List.of());
    }
    String name = name();
    if (MAKES_ROWS.matcher(name).matches()) {
      throw in.unsupported("a function that gives several rows, outside FROM,");
    }
    in.expect("(");
    if (STRICT_AGGREGATES.matcher(name).matches() || OTHER_AGGREGATES.matcher(name).matches()) {
      return aggregate(name);
    }
    Expr call = arguments(name);
    in.expect(")");
    if (in.at("WITHIN", "GROUP")) {
      throw in.unsupported("WITHIN GROUP");
    }
    if (in.at("OVER") && call instanceof Expr.Call function) {
      call = grammar.windows.over(name, function.arguments());
    }
    return name.equals("NTILE") || name.equals("GROUPING") ? PgOperands.cast(call, "int4") : call;
  }

  /** It goes back into SQL without quotes. */
  private String name() throws SQLException {
    List<String> parts = in.qualifiedName();
    if (!parts.stream().allMatch(PLAIN_NAME.asMatchPredicate())) {
      throw in.unsupported("a function whose name needs quotes");
    }
    return String.join(".", parts).replaceFirst("^pg_catalog\\.", "").toUpperCase(Locale.ROOT);
  }

  private List<Expr> list() throws SQLException {
    List<Expr> arguments = in.at(")") ? List.of() : grammar.expressions();
    if (arguments.stream().anyMatch(Expr.Row.class::isInstance)) {
      throw in.unsupported("a row as an argument");
    }
    return arguments;
  }

  private Expr aggregate(String name) throws SQLException {
    boolean distinct = !in.accept("ALL") && in.accept("DISTINCT");
    List<Expr> arguments =
        name.equals("COUNT") && !distinct && in.accept("*") ? List.of() : grammar.expressions();
    if (arguments.stream().anyMatch(Expr.Row.class::isInstance)
        || (name.equals("COUNT") && arguments.size() > 1)) {
      throw in.unsupported("a row as an argument");
    }
    List<Query.Ordering> orderBy = grammar.queries.orderBy();
    in.expect(")");
    if (in.accept("FILTER", "(", "WHERE")) {
      Expr condition = grammar.expression();
      in.expect(")");
      if (!STRICT_AGGREGATES.matcher(name).matches()) {
        throw in.unsupported("FILTER on " + name);
      }
      Expr first = arguments.isEmpty() ? new Expr.Literal(Value.of(1)) : arguments.get(0);
      arguments =
          Stream.concat(
                  Stream.of(Expr.Call.of(Op.CASE, condition, first, OperandParser.NULL)),
                  arguments.stream().skip(1))
              .toList();
      orderBy =
          distinct
              ? orderBy.stream()
                  .map(
                      key ->
                          new Query.Ordering(
                              key.key().equals(first) ? new Expr.Literal(Value.of(1)) : key.key(),
                              key.descending(),
                              key.nullsFirst()))
                  .toList()
              : orderBy;
    }
    if (distinct && orderBy.isEmpty() && name.endsWith("_AGG")) {
      // The server finds the distinct values by sorting them.
      orderBy = List.of(new Query.Ordering(new Expr.Literal(Value.of(1)), false, null));
    }
    if (!in.at("OVER")) {
      return new Expr.Aggregate(name, distinct, arguments, orderBy, null);
    } else if (distinct || !orderBy.isEmpty()) {
      throw in.unsupported("DISTINCT or ORDER BY in a window function");
    }
    return grammar.windows.over(name, arguments);
  }

  /** Reads up to the closing parenthesis. */
  private Expr arguments(String name) throws SQLException {
    return switch (name) {
      case "CAST" -> {
        Expr value = grammar.expression();
        in.expect("AS");
        yield PgOperands.cast(value, TypeNames.read(in));
      }
      case "EXTRACT" -> {
        String field = in.next().text().toLowerCase(Locale.ROOT);
        if (!PLAIN_NAME.matcher(field).matches()) {
          throw in.unexpected("a field of a date");
        }
        in.expect("FROM");
        yield new Expr.Call(name, field.toUpperCase(Locale.ROOT), List.of(grammar.expression()));
      }
      case "POSITION" -> {
        Expr part = beforeIn.load();
        in.expect("IN");
        yield Expr.Call.of(name, part, grammar.expression());
      }
      case "TRIM" -> trim();
      case "SUBSTRING", "OVERLAY" -> {
        List<Expr> arguments = new ArrayList<>(list());
        if (name.equals("SUBSTRING") && in.at("FOR")) {
          arguments.add(new Expr.Literal(Value.of(1)));
        }
        for (String keyword : List.of("PLACING", "FROM", "FOR")) {
          if (in.accept(keyword)) {
            arguments.add(grammar.expression());
          }
        }
        yield new Expr.Call(name, null, List.copyOf(arguments));
      }
      default -> new Expr.Call(name, null, list());
    };
  }

  private Expr trim() throws SQLException {
    String name = in.accept("LEADING") ? "LTRIM" : in.accept("TRAILING") ? "RTRIM" : "BTRIM";
    in.accept("BOTH");
    List<Expr> arguments = new ArrayList<>(in.at("FROM") ? List.of() : list());
    if (in.accept("FROM")) {
      arguments.addAll(0, list());
    }
    return new Expr.Call(name, null, List.copyOf(arguments));
  }
}
