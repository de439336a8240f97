package dev.cipolla.sql;

import dev.cipolla.sql.Token.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what stands between operators: literals, names, parentheses and CASE. */
public final class OperandParser {
  public static final Expr NULL = new Expr.Literal(Value.NULL);

  private final Grammar grammar;

  OperandParser(Grammar grammar) {
    this.grammar = grammar;
  }

  public Expr operand() throws SQLException {
    Tokens in = grammar.in;
    Expr own = grammar.ownOperands.operand();
    if (own != null) {
      return own;
    }
    Token token = in.peek();
    return switch (token.kind()) {
      case INTEGER, DECIMAL, FLOAT -> number(false);
      case STRING -> new Expr.Literal(Literals.string(in.string(), in.syntax()));
      case HEX, BITS -> new Expr.Literal(Literals.binary(in.next(), in.syntax()));
      case INTRODUCER -> introduced();
      case PLACEHOLDER -> parameter();
      case VARIABLE -> variable();
      case WORD -> word(token);
      case QUOTED -> nameOrCall();
      case SYMBOL, END -> {
        if (token.is("(")) {
          yield parenthesis();
        } else if (token.is("{")) {
          yield escape();
        }
        throw in.unexpected("an expression");
      }
    };
  }

  public Expr number(boolean negated) throws SQLException {
    Tokens in = grammar.in;
    return literal(
        Literals.number(in.peek(), negated, in.syntax()), 1, "a number of this size or form");
  }

  /** Takes the tokens of a literal, or refuses one that has no value. */
  private Expr literal(@Nullable Value value, int length, String construct) throws SQLException {
    if (value == null) {
      throw grammar.in.unsupported(construct);
    }
    grammar.in.seek(grammar.in.position() + length);
    return new Expr.Literal(value);
  }

  private Expr introduced() throws SQLException {
    Tokens in = grammar.in;
    String charset = in.next().text();
    boolean digits = in.peek().kind() == Kind.HEX || in.peek().kind() == Kind.BITS;
    byte[] bytes =
        digits ? Literals.bytes(in.next()) : in.string().getBytes(StandardCharsets.UTF_8);
    return literal(
        Literals.introduced(charset, bytes, in.syntax()), 0, "this text after _" + charset);
  }

  private Expr parameter() throws SQLException {
    Tokens in = grammar.in;
    // A shape has numbered its placeholders. Stored SQL may have none.
    if (in.peek().text().equals("?")) {
      throw in.unexpected("an expression");
    }
    return new Expr.Parameter(Integer.parseInt(in.next().text()));
  }

  private Expr variable() throws SQLException {
    Tokens in = grammar.in;
    if (in.peek().text().startsWith(":")) {
      throw in.unsupported("a named parameter");
    } else if (in.peek(1).is(":=")) {
      if (!VariableName.isUser(in.peek()) || !grammar.has(Feature.SESSION_STATEMENTS)) {
        throw in.unsupported("an assignment to a server variable");
      }
      String name = VariableName.of(in.next().text());
      in.next();
      return new Expr.Call(Op.ASSIGN, name, List.of(grammar.expression()));
    }
    return new Expr.Variable(in.next().text());
  }

  private Expr word(Token token) throws SQLException {
    Tokens in = grammar.in;
    if (in.peek(1).kind() == Kind.STRING && Literals.isTemporalKeyword(token)) {
      Value value = Literals.temporal(token.key(), in.peek(1).text());
      return literal(value, 2, "a " + token.key() + " literal that is not in the standard form");
    } else if (in.accept("NULL")) {
      return NULL;
    } else if (token.is("TRUE") || token.is("FALSE")) {
      boolean truth = in.next().is("TRUE");
      return new Expr.Literal(
          grammar.has(Feature.NUMERIC_LITERALS)
              ? new Value(SqlType.of(dev.cipolla.value.Kind.INT).asTruth(), truth ? 1L : 0L)
              : Value.of(truth));
    } else if (in.accept("CASE")) {
      return choice();
    } else if (in.accept("EXISTS")) {
      return new Expr.Exists(grammar.queries.parenthesized());
    } else if (token.is("ROW") && in.peek(1).is("(")) {
      in.expect("ROW", "(");
      List<Expr> values = grammar.expressions();
      if (values.size() < 2) {
        throw in.unexpected("','");
      }
      in.expect(")");
      return new Expr.Row(values);
    } else if (grammar.functions.atInterval()) {
      return intervalPlusDate();
    }
    Expr special = grammar.functions.withoutParentheses();
    return special != null ? special : nameOrCall();
  }

  private Expr intervalPlusDate() throws SQLException {
    int siblings = grammar.enter();
    FunctionParser.Interval interval = grammar.functions.interval();
    grammar.in.expect("+");
    // MySQL lets the date swallow all operators above NOT.
    Expr date =
        grammar.has(Feature.GREEDY_OPERANDS)
            ? grammar.operators.comparison()
            : grammar.operators.unary();
    grammar.leave(siblings);
    return interval.applyTo("DATE_ADD", date);
  }

  private Expr nameOrCall() throws SQLException {
    Tokens in = grammar.in;
    if (in.peek(1).is("(") || (in.peek(1).is(".") && in.peek(3).is("("))) {
      return grammar.functions.call();
    } else if (!in.atIdentifier()) {
      throw in.unexpected("an expression");
    }
    Expr column = grammar.writes.resolveRowAlias(column());
    if (!in.at("->") && !in.at("->>")) {
      return column;
    }
    boolean unquoted = in.next().is("->>");
    Expr found = Expr.Call.of("JSON_EXTRACT", column, new Expr.Literal(Value.of(in.string())));
    return unquoted ? Expr.Call.of("JSON_UNQUOTE", found) : found;
  }

  public Expr.Name column() throws SQLException {
    if (!grammar.in.atIdentifier()) {
      throw grammar.in.unexpected("a column");
    }
    List<String> parts = grammar.in.qualifiedName();
    if (parts.size() > 3) {
      throw grammar.in.unsupported("a name of more than three parts");
    }
    return new Expr.Name(parts);
  }

  private Expr parenthesis() throws SQLException {
    if (grammar.queries.atParenthesized()) {
      return new Expr.Subquery(grammar.queries.parenthesized());
    }
    grammar.in.expect("(");
    List<Expr> values = grammar.expressions();
    grammar.in.expect(")");
    return values.size() == 1 ? values.get(0) : new Expr.Row(values);
  }

  private Expr choice() throws SQLException {
    Tokens in = grammar.in;
    List<Expr> arguments = new ArrayList<>();
    boolean searched = in.at("WHEN");
    if (!searched) {
      arguments.add(grammar.expression());
    }
    do {
      in.expect("WHEN");
      arguments.add(grammar.expression());
      in.expect("THEN");
      arguments.add(grammar.expression());
    } while (in.at("WHEN"));
    arguments.add(in.accept("ELSE") ? grammar.expression() : NULL);
    in.expect("END");
    return new Expr.Call(searched ? Op.CASE : Op.CASE_OF, null, List.copyOf(arguments));
  }

  /** JDBC's escapes for dates and functions. */
  private Expr escape() throws SQLException {
    Tokens in = grammar.in;
    in.expect("{");
    Expr result;
    if (in.accept("FN")) {
      result = grammar.expression();
    } else {
      String keyword =
          switch (in.peek().key()) {
            case "D" -> "DATE";
            case "T" -> "TIME";
            case "TS" -> "TIMESTAMP";
            default -> throw in.unexpected("fn, d, t or ts");
          };
      String text = in.peek(1).text();
      Value value = in.peek(1).kind() == Kind.STRING ? Literals.temporal(keyword, text) : null;
      // The drivers of MySQL and MariaDB turn these escapes into plain strings.
      boolean asString = value != null && grammar.has(Feature.TEMPORAL_ESCAPES_ARE_STRINGS);
      result = literal(asString ? Value.of(text) : value, 2, "a malformed " + keyword + " escape");
    }
    in.expect("}");
    return result;
  }
}
