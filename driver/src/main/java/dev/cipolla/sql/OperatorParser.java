package dev.cipolla.sql;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.sql.Token.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads operators, with the precedence and associativity of the server's grammar. */
final class OperatorParser {
  private static final int BELOW_ADDITION = 3;
  private static final int ADDITION = 4;
  private static final int MAX_REDUNDANT_PAIRS = 5000;

  private final Grammar grammar;

  OperatorParser(Grammar grammar) {
    this.grammar = grammar;
  }

  Expr expression() throws SQLException {
    int siblings = grammar.enter();
    Expr result = connected(Op.OR);
    grammar.leave(siblings);
    return result;
  }

  /** The terms of an OR or an AND, in one list however they are put in parentheses. */
  private Expr connected(String connective) throws SQLException {
    Tokens in = grammar.in;
    boolean or = connective.equals(Op.OR);
    List<Expr> terms = new ArrayList<>(1);
    int open = 0;
    do {
      while (in.at("(")
          && grammar.parentheses.isRedundant(in.position(), connective)
          && !grammar.queries.atParenthesized()) {
        in.next();
        if (++open > MAX_REDUNDANT_PAIRS) {
          throw Errors.limit(
              "AND or OR inside this many parentheses", MAX_REDUNDANT_PAIRS, "Leave them out.");
        }
      }
      terms.add(or ? exclusive() : negation());
      while (open > 0 && in.accept(")")) {
        open--;
      }
    } while (or ? acceptOr() : acceptAnd());
    if (open > 0) {
      throw in.unexpected("')'");
    }
    return terms.size() == 1 ? terms.get(0) : new Expr.Call(connective, null, List.copyOf(terms));
  }

  private boolean acceptOr() {
    return grammar.in.accept("OR")
        || (!grammar.in.syntax().pipesConcatenate() && grammar.in.accept("||"));
  }

  private Expr exclusive() throws SQLException {
    int siblings = grammar.startChain();
    Expr result = connected(Op.AND);
    while (grammar.has(Feature.LOGICAL_SYMBOLS) && grammar.in.accept("XOR")) {
      result = Expr.Call.of("XOR", result, connected(Op.AND));
      grammar.grow();
    }
    grammar.endChain(siblings);
    return result;
  }

  private boolean acceptAnd() {
    return grammar.in.accept("AND")
        || (grammar.has(Feature.LOGICAL_SYMBOLS) && grammar.in.accept("&&"));
  }

  private Expr negation() throws SQLException {
    if (!grammar.in.accept("NOT")) {
      return comparison();
    }
    int siblings = grammar.enter();
    Expr operand = negation();
    grammar.leave(siblings);
    return Expr.Call.of(Op.NOT, operand);
  }

  /** Comparisons and IS, which associate to the left. */
  Expr comparison() throws SQLException {
    Expr own = grammar.ownOperands.test();
    if (own != null) {
      return own;
    }
    Tokens in = grammar.in;
    int siblings = grammar.startChain();
    Expr result = predicate();
    while (true) {
      String comparison = comparisonAt(in.peek());
      if (comparison != null) {
        in.next();
        result = compare(result, comparison);
      } else if (in.accept("IS")) {
        result = test(result);
      } else {
        grammar.endChain(siblings);
        return result;
      }
      grammar.grow();
    }
  }

  private @Nullable String comparisonAt(Token token) {
    return switch (token.key()) {
      case "=", "<>", "<", "<=", ">", ">=", "<=>" -> token.key();
      case "!=" -> Op.NE;
      case "^=" -> grammar.has(Feature.CARET_EQUALS) ? Op.NE : null;
      default -> null;
    };
  }

  private Expr compare(Expr left, String comparison) throws SQLException {
    Tokens in = grammar.in;
    boolean all = in.at("ALL");
    if ((all || in.at("ANY") || in.at("SOME")) && in.peek(1).is("(")) {
      if (comparison.equals(Op.SAME)) {
        throw in.unexpected("an expression");
      }
      in.next();
      return new Expr.Quantified(left, comparison, all, grammar.queries.parenthesized());
    }
    return Expr.Call.of(comparison, left, predicate());
  }

  private Expr test(Expr operand) throws SQLException {
    Tokens in = grammar.in;
    boolean negated = in.accept("NOT");
    if (in.acceptAny("NULL", "UNKNOWN")) {
      return not(negated, Expr.Call.of(Op.IS_NULL, operand));
    } else if (in.at("TRUE") || in.at("FALSE")) {
      return not(negated, Expr.Call.of("IS " + in.next().key(), operand));
    } else if (grammar.has(Feature.IS_DISTINCT_FROM) && in.accept("DISTINCT", "FROM")) {
      return not(!negated, Expr.Call.of(Op.SAME, operand, arithmetic()));
    }
    throw in.unexpected("NULL, TRUE, FALSE or UNKNOWN");
  }

  private Expr predicate() throws SQLException {
    Tokens in = grammar.in;
    Expr left = arithmetic();
    int before = in.position();
    boolean negated = in.accept("NOT");
    Expr result =
        switch (in.next().key()) {
          case "IN" -> in(left);
          case "BETWEEN" -> between(left);
          case "LIKE" -> like(left);
          case "REGEXP", "RLIKE" -> Expr.Call.of("REGEXP", left, arithmetic());
          case "SOUNDS" -> !negated && in.accept("LIKE") ? soundsLike(left) : null;
          case "MEMBER" ->
              !negated && in.accept("OF") ? Expr.Call.of("MEMBER OF", left, unary()) : null;
          default -> null;
        };
    if (result == null) {
      in.seek(before);
      return left;
    }
    return not(negated, result);
  }

  private Expr in(Expr left) throws SQLException {
    if (grammar.queries.atParenthesized()) {
      return new Expr.Quantified(left, Op.EQ, false, grammar.queries.parenthesized());
    }
    grammar.in.expect("(");
    List<Expr> arguments = new ArrayList<>(List.of(left));
    arguments.addAll(grammar.expressions());
    grammar.in.expect(")");
    return new Expr.Call(Op.IN, null, List.copyOf(arguments));
  }

  private Expr between(Expr value) throws SQLException {
    Expr low = arithmetic();
    if (!acceptAnd()) {
      throw grammar.in.unexpected("AND");
    }
    int siblings = grammar.enter();
    Expr high = grammar.has(Feature.GREEDY_OPERANDS) ? predicate() : arithmetic();
    grammar.leave(siblings);
    return Expr.Call.of(Op.BETWEEN, value, low, high);
  }

  private Expr like(Expr value) throws SQLException {
    Tokens in = grammar.in;
    Expr pattern = grammar.has(Feature.SIMPLE_LIKE_PATTERN) ? concatenation() : arithmetic();
    boolean braced = in.accept("{", "ESCAPE");
    String escape = null;
    if (braced || in.accept("ESCAPE")) {
      if (in.peek().kind() == Kind.INTRODUCER) {
        in.next();
      }
      escape = in.string();
      if (escape.codePointCount(0, escape.length()) > 1) {
        throw Fault.WRONG_ARGUMENTS.error("Incorrect arguments to ESCAPE");
      }
    }
    if (braced) {
      in.expect("}");
    }
    return new Expr.Call(Op.LIKE, escape, List.of(value, pattern));
  }

  private Expr soundsLike(Expr left) throws SQLException {
    return Expr.Call.of(
        Op.EQ, Expr.Call.of("SOUNDEX", left), Expr.Call.of("SOUNDEX", arithmetic()));
  }

  /** An argument that ends before IN. */
  Expr nestedArithmetic() throws SQLException {
    int siblings = grammar.enter();
    Expr result = arithmetic();
    grammar.leave(siblings);
    return result;
  }

  /** All that binds tighter than a comparison. */
  private Expr arithmetic() throws SQLException {
    return binary(1);
  }

  private Expr binary(int lowest) throws SQLException {
    Tokens in = grammar.in;
    int siblings = grammar.startChain();
    Expr result = concatenation();
    for (int rank = rank(in.peek()); rank >= lowest; rank = rank(in.peek())) {
      String operator = in.next().key();
      if ((operator.equals("+") || operator.equals("-")) && grammar.functions.atInterval()) {
        String name = operator.equals("+") ? "DATE_ADD" : "DATE_SUB";
        result = grammar.functions.interval().applyTo(name, result);
      } else {
        result = Expr.Call.of(operator.equals("MOD") ? "%" : operator, result, binary(rank + 1));
      }
      grammar.grow();
    }
    grammar.endChain(siblings);
    return result;
  }

  /** How tightly a binary operator binds; 0 for any other token. */
  private int rank(Token token) {
    int ifKnown = grammar.has(Feature.BIT_OPERATORS) ? 1 : 0;
    return switch (token.key()) {
      case "|" -> ifKnown;
      case "&" -> 2 * ifKnown;
      case "<<", ">>" -> 3 * ifKnown;
      case "||" ->
          grammar.has(Feature.PIPES_BY_MODE)
              ? 0
              : grammar.has(Feature.LOOSE_PIPES) ? BELOW_ADDITION : ADDITION;
      case "+", "-" -> ADDITION;
      case "*", "/", "%" -> 5;
      case "DIV", "MOD" -> 5 * ifKnown;
      case "^" -> 6 * ifKnown;
      default -> 0;
    };
  }

  /** Under PIPES_AS_CONCAT, MySQL binds {@code ||} tighter than any other binary operator. */
  private Expr concatenation() throws SQLException {
    Expr result = unary();
    while (grammar.has(Feature.PIPES_BY_MODE)
        && grammar.in.syntax().pipesConcatenate()
        && grammar.in.accept("||")) {
      result = Expr.Call.of("CONCAT", result, unary());
      grammar.grow();
    }
    return result;
  }

  Expr unary() throws SQLException {
    String prefix = grammar.in.peek().key();
    boolean isPrefix =
        switch (prefix) {
          case "+", "-" -> true;
          case "~", "!", "BINARY" -> grammar.has(Feature.BIT_OPERATORS);
          default -> false;
        };
    if (!isPrefix) {
      return collated();
    }
    grammar.in.next();
    int siblings = grammar.enter();
    Expr operand = unary();
    grammar.leave(siblings);
    return switch (prefix) {
      case "+" -> operand;
      case "-" -> Expr.Call.of(Op.NEGATE, operand);
      case "!" -> Expr.Call.of(Op.NOT, operand);
      case "~" -> Expr.Call.of("~", operand);
      default -> new Expr.Call("CAST", "BINARY", List.of(operand));
    };
  }

  private Expr collated() throws SQLException {
    Expr result = grammar.operands.operand();
    while (grammar.in.accept("COLLATE")) {
      result = new Expr.Call("COLLATE", grammar.functions.optionName(), List.of(result));
      grammar.grow();
    }
    return result;
  }

  private static Expr not(boolean negated, Expr operand) {
    return negated ? Expr.Call.of(Op.NOT, operand) : operand;
  }
}
