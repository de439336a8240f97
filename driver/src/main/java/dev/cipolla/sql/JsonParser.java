package dev.cipolla.sql;

import dev.cipolla.sql.Token.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Reads the clauses of JSON_TABLE and JSON_VALUE. */
final class JsonParser {
  /** Stands for a DEFAULT's value in the option of JSON_VALUE. The values follow the path. */
  static final String DEFAULT_VALUE = "?";

  private final Grammar grammar;

  JsonParser(Grammar grammar) {
    this.grammar = grammar;
  }

  /** Reads JSON_VALUE up to its closing parenthesis. The option is all that follows the path. */
  Expr.Call value() throws SQLException {
    Tokens in = grammar.in;
    List<Expr> arguments = new ArrayList<>(grammar.expressions());
    StringJoiner clauses = new StringJoiner(" ");
    if (in.accept("RETURNING")) {
      clauses.add("RETURNING").add(grammar.functions.castType("NULL", "ERROR", "DEFAULT"));
    }
    while (!in.at(")")) {
      if (in.accept("DEFAULT")) {
        arguments.add(grammar.operators.unary());
        clauses.add("DEFAULT").add(DEFAULT_VALUE);
      } else {
        clauses.add(word("NULL", "ERROR"));
      }
      in.expect("ON");
      clauses.add("ON").add(word("EMPTY", "ERROR"));
    }
    return new Expr.Call(
        "JSON_VALUE", clauses.length() == 0 ? null : clauses.toString(), List.copyOf(arguments));
  }

  private String word(String usual, String other) throws SQLException {
    String word = grammar.in.at(other) ? other : usual;
    grammar.in.expect(word);
    return word;
  }

  /** Reads what follows the document of JSON_TABLE, or NESTED PATH. */
  JsonRows rows() throws SQLException {
    Tokens in = grammar.in;
    int siblings = grammar.enter();
    String path = string();
    in.expect("COLUMNS", "(");
    List<JsonRows.Item> items = new ArrayList<>();
    do {
      boolean nested = in.accept("NESTED", "PATH");
      if (!nested && in.peek(1).kind() == Kind.STRING) {
        nested = in.accept("NESTED");
      }
      items.add(nested ? new JsonRows.Nested(rows()) : field());
    } while (in.accept(","));
    in.expect(")");
    grammar.leave(siblings);
    return new JsonRows(path, List.copyOf(items));
  }

  private JsonRows.Field field() throws SQLException {
    Tokens in = grammar.in;
    String name = grammar.name();
    JsonRows.Fallback onEmpty = JsonRows.Fallback.NULL;
    JsonRows.Fallback onError = JsonRows.Fallback.NULL;
    if (in.accept("FOR", "ORDINALITY")) {
      return new JsonRows.Field(name, null, false, "$", onEmpty, onError);
    }
    String type = grammar.functions.castType("PATH", "EXISTS");
    boolean exists = in.accept("EXISTS");
    in.expect("PATH");
    String path = string();
    while (in.at("NULL") || in.at("ERROR") || in.at("DEFAULT")) {
      JsonRows.Fallback fallback =
          in.accept("DEFAULT")
              ? new JsonRows.Fallback(false, string())
              : new JsonRows.Fallback(in.next().is("ERROR"), null);
      in.expect("ON");
      if (word("EMPTY", "ERROR").equals("EMPTY")) {
        onEmpty = fallback;
      } else {
        onError = fallback;
      }
    }
    return new JsonRows.Field(name, type, exists, path, onEmpty, onError);
  }

  /** A view's definition has an introducer before each string. */
  private String string() throws SQLException {
    if (grammar.in.peek().kind() == Kind.INTRODUCER) {
      grammar.in.next();
    }
    return grammar.in.string();
  }
}
