package dev.cipolla.databases.postgresql.syntax;

import dev.cipolla.databases.postgresql.eval.PgTypes;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Grammar;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads an operand with the casts and subscripts that follow it. */
public final class PgOperands {
  public static final String ARRAY = "ARRAY";
  static final String ELEMENT = "[]";

  private static final Set<String> COMMON =
      Set.of("NULL", "TRUE", "FALSE", "CASE", "EXISTS", "ROW", "(");

  private final Grammar grammar;
  private final Tokens in;
  private final PgCalls calls;

  PgOperands(Grammar grammar, PgCalls calls) {
    this.grammar = grammar;
    this.in = grammar.in;
    this.calls = calls;
  }

  static Expr cast(Expr value, String type) {
    return new Expr.Call("CAST", type, List.of(value));
  }

  Expr read() throws SQLException {
    Expr result = primary();
    while (in.at("::") || in.at("[")) {
      if (in.accept("::")) {
        result = cast(result, TypeNames.read(in));
      } else {
        List<Expr> parts = new ArrayList<>(List.of(result));
        while (in.accept("[")) {
          parts.add(grammar.expression());
          in.expect("]");
        }
        result = new Expr.Call(ELEMENT, null, List.copyOf(parts));
      }
      grammar.grow();
    }
    return result;
  }

  private Expr primary() throws SQLException {
    Token token = in.peek();
    if (token.kind() == Token.Kind.VARIABLE) {
      throw in.unsupported("a numbered parameter or a string of bits");
    } else if (token.kind() == Token.Kind.STRING) {
      return string();
    } else if (in.at("{", "FN")) {
      throw in.unsupported("a JDBC escape for a function");
    } else if (COMMON.contains(token.key()) && (!token.is("ROW") || in.peek(1).is("("))) {
      return grammar.operands.operand();
    } else if (!token.isName()) {
      return grammar.operands.operand();
    } else if (in.accept("ARRAY")) {
      return array();
    }
    Expr typed = typedString();
    if (typed != null) {
      return typed;
    }
    return calls.comesNext() ? calls.read() : grammar.operands.column();
  }

  private Expr string() {
    return new Expr.Literal(in.syntax().language().string(in.next().text()));
  }

  /** As in {@code date '2024-01-31'}; null if something else comes next. */
  private @Nullable Expr typedString() throws SQLException {
    boolean interval = in.at("INTERVAL");
    if (!(interval
        || (in.atIdentifier()
            && (in.peek(1).kind() == Token.Kind.STRING
                || in.at("DOUBLE", "PRECISION")
                || TypeNames.atTimeZone(in))))) {
      return null;
    }
    String type = in.accept("N") ? "bpchar" : TypeNames.read(in);
    if (in.peek().kind() != Token.Kind.STRING) {
      throw in.unexpected("a string");
    }
    Expr text = string();
    return cast(
        text,
        interval
            ? type + TypeNames.intervalFields(in)
            : type.equals("char") || type.equals("character") ? "bpchar" : type);
  }

  private Expr array() throws SQLException {
    if (!in.accept("[")) {
      throw in.unsupported("ARRAY of a query");
    }
    List<Expr> items = in.at("]") ? List.of() : grammar.expressions();
    in.expect("]");
    return new Expr.Call(ARRAY, null, items);
  }

  /** The items of an array that is written out, if it has any. */
  static @Nullable List<Expr> itemsOf(Expr array) {
    if (!(array instanceof Expr.Call call)) {
      return null;
    } else if (call.name().equals(ARRAY)) {
      if (call.arguments().isEmpty()
          || call.arguments().stream().anyMatch(item -> itemsOf(item) != null)) {
        return null;
      }
      // Strings alone make an array of text.
      boolean strings =
          call.arguments().stream()
              .allMatch(
                  item ->
                      item instanceof Expr.Literal literal
                          && literal.value().type().equals(PgTypes.UNKNOWN));
      return strings
          ? call.arguments().stream().map(item -> cast(item, "text")).toList()
          : call.arguments();
    }
    String type = String.valueOf(call.option());
    if (!call.name().equals("CAST") || !type.endsWith("[]")) {
      return null;
    }
    Expr inner = call.arguments().get(0);
    List<Expr> items = itemsOf(inner);
    if (items != null && inner instanceof Expr.Call written && written.name().equals(ARRAY)) {
      items = written.arguments();
    }
    return items == null
        ? null
        : items.stream().map(item -> cast(item, type.substring(0, type.length() - 2))).toList();
  }
}
