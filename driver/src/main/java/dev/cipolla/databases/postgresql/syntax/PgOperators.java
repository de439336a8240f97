package dev.cipolla.databases.postgresql.syntax;

import dev.cipolla.databases.postgresql.eval.PgErrors;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Grammar;
import dev.cipolla.sql.Language;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads all that binds tighter than NOT, with PostgreSQL's precedence. */
public final class PgOperators implements Language.Operands {
  public static final String ILIKE = "ILIKE";
  static final String SIMILAR = "SIMILAR TO";

  private enum Rank {
    NONE,
    IS,
    COMPARISON,
    PREDICATE,
    OTHER,
    SUM,
    PRODUCT,
    POWER,
    ZONE,
    COLLATE,
    SIGN
  }

  private static final Set<String> PREDICATES = Set.of("BETWEEN", "IN", "LIKE", ILIKE, "SIMILAR");

  private final Grammar grammar;
  private final Tokens in;
  private final PgOperands operands;

  PgOperators(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
    this.operands = new PgOperands(grammar, new PgCalls(grammar, () -> above(Rank.PREDICATE)));
  }

  static boolean isOperator(String symbol) {
    return !symbol.isEmpty() && "+-*/<>=~!@#%^&|`?".indexOf(symbol.charAt(0)) >= 0;
  }

  @Override
  public @Nullable Expr operand() {
    return null;
  }

  @Override
  public Expr test() throws SQLException {
    return chain(Rank.NONE);
  }

  private Expr above(Rank rank) throws SQLException {
    int siblings = grammar.enter();
    Expr operand = chain(rank);
    grammar.leave(siblings);
    return operand;
  }

  private Expr chain(Rank floor) throws SQLException {
    int siblings = grammar.startChain();
    Expr result = prefixed();
    Rank last = Rank.NONE;
    for (Rank rank = rank(); rank.compareTo(floor) > 0; rank = rank()) {
      if (rank == Rank.COMPARISON && last == rank) {
        throw in.unexpected("no second comparison");
      }
      result =
          switch (rank) {
            case IS -> is(result);
            case PREDICATE -> predicate(result);
            case COLLATE -> collated(result);
            case ZONE -> {
              in.expect("AT", "TIME", "ZONE");
              yield Expr.Call.of("TIMEZONE", above(rank), result);
            }
            default -> binary(result, rank);
          };
      last = rank;
      grammar.grow();
    }
    grammar.endChain(siblings);
    return result;
  }

  private Rank rank() {
    String key = in.peek().key();
    return switch (key) {
      case "IS", "ISNULL", "NOTNULL" -> Rank.IS;
      case "=", "<>", "!=", "<", "<=", ">", ">=" -> Rank.COMPARISON;
      case "NOT" -> PREDICATES.contains(in.peek(1).key()) ? Rank.PREDICATE : Rank.NONE;
      case "+", "-" -> Rank.SUM;
      case "*", "/", "%" -> Rank.PRODUCT;
      case "^" -> Rank.POWER;
      case "AT" -> in.peek(1).is("TIME") ? Rank.ZONE : Rank.NONE;
      case "COLLATE" -> Rank.COLLATE;
      case "=>", "<=>" -> Rank.NONE;
      default ->
          PREDICATES.contains(key) ? Rank.PREDICATE : isOperator(key) ? Rank.OTHER : Rank.NONE;
    };
  }

  private Expr prefixed() throws SQLException {
    if (in.at("-") && in.peek(1).isNumber() && !in.peek(2).is("::")) {
      in.next();
      return grammar.operands.number(true);
    } else if (in.accept("-")) {
      return Expr.Call.of(Op.NEGATE, above(Rank.SIGN));
    } else if (in.accept("+")) {
      return Expr.Call.of("+", above(Rank.SIGN));
    } else if (in.accept("NOT")) {
      return Expr.Call.of(Op.NOT, above(Rank.NONE));
    }
    return rank() == Rank.OTHER
        ? Expr.Call.of(in.next().key(), above(Rank.OTHER))
        : operands.read();
  }

  private Expr collated(Expr text) throws SQLException {
    in.next();
    List<String> name = in.qualifiedName();
    if (name.size() > 1 && !name.get(0).equals("pg_catalog")) {
      throw in.unsupported("a collation of another schema");
    }
    return new Expr.Call("COLLATE", name.get(name.size() - 1), List.of(text));
  }

  private Expr is(Expr operand) throws SQLException {
    if (operand instanceof Expr.Row && !in.peek(1).is("DISTINCT") && !in.peek(2).is("DISTINCT")) {
      throw in.unsupported("IS on a row");
    }
    Token word = in.next();
    boolean negated = word.is("NOTNULL") || (word.is("IS") && in.accept("NOT"));
    if (!word.is("IS") || in.acceptAny("NULL", "UNKNOWN")) {
      return not(negated, Expr.Call.of(Op.IS_NULL, operand));
    } else if (in.at("TRUE") || in.at("FALSE")) {
      return not(negated, Expr.Call.of("IS " + in.next().key(), operand));
    }
    in.expect("DISTINCT", "FROM");
    return not(!negated, Expr.Call.of(Op.SAME, operand, above(Rank.IS)));
  }

  private static Expr not(boolean negated, Expr test) {
    return negated ? Expr.Call.of(Op.NOT, test) : test;
  }

  private Expr binary(Expr left, Rank rank) throws SQLException {
    String symbol = in.next().key();
    // Stored definitions spell LIKE as an operator.
    boolean negated = symbol.startsWith("!~~");
    String name =
        switch (negated ? symbol.substring(1) : symbol) {
          case "!=" -> Op.NE;
          case "~~" -> Op.LIKE;
          case "~~*" -> ILIKE;
          default -> symbol;
        };
    return atQuantifier()
        ? quantified(left, name, negated)
        : not(negated, Expr.Call.of(name, left, above(rank)));
  }

  private boolean atQuantifier() {
    return (in.at("ANY") || in.at("SOME") || in.at("ALL")) && in.peek(1).is("(");
  }

  private Expr quantified(Expr left, String operator, boolean negated) throws SQLException {
    boolean all = in.next().is("ALL") != negated;
    if (grammar.queries.atParenthesized()) {
      if (!Set.of(Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE).contains(operator)) {
        throw in.unsupported("this operator before ANY or ALL of a query");
      }
      return new Expr.Quantified(left, operator, all, grammar.queries.parenthesized());
    }
    in.expect("(");
    Expr array = grammar.expression();
    in.expect(")");
    List<Expr> items = PgOperands.itemsOf(array);
    if (items == null) {
      return not(
          negated,
          new Expr.Call(all ? Op.EVERY_ELEMENT : Op.ANY_ELEMENT, operator, List.of(left, array)));
    }
    List<Expr> tests =
        items.stream().<Expr>map(item -> Expr.Call.of(operator, left, item)).toList();
    if (operator.equals(all ? Op.NE : Op.EQ)) {
      return not(
          all, new Expr.Call(Op.IN, null, Stream.concat(Stream.of(left), items.stream()).toList()));
    }
    return not(
        negated,
        tests.size() == 1 ? tests.get(0) : new Expr.Call(all ? Op.AND : Op.OR, null, tests));
  }

  private Expr predicate(Expr left) throws SQLException {
    boolean negated = in.accept("NOT");
    String word = in.next().key();
    if (word.equals("IN")) {
      return not(negated, among(left));
    } else if (word.equals("BETWEEN")) {
      return not(negated, between(left));
    } else if (word.equals("SIMILAR")) {
      in.expect("TO");
    } else if (atQuantifier()) {
      return quantified(left, word, negated);
    }
    Expr pattern = above(Rank.PREDICATE);
    String escape = in.accept("ESCAPE") ? in.string() : null;
    if (escape != null && escape.codePointCount(0, escape.length()) > 1) {
      throw PgErrors.of("22025", "invalid escape string");
    }
    return not(
        negated,
        new Expr.Call(word.equals("SIMILAR") ? SIMILAR : word, escape, List.of(left, pattern)));
  }

  private Expr among(Expr left) throws SQLException {
    if (grammar.queries.atParenthesized()) {
      return new Expr.Quantified(left, Op.EQ, false, grammar.queries.parenthesized());
    }
    in.expect("(");
    List<Expr> arguments = Stream.concat(Stream.of(left), grammar.expressions().stream()).toList();
    in.expect(")");
    return new Expr.Call(Op.IN, null, arguments);
  }

  private Expr between(Expr value) throws SQLException {
    boolean symmetric = !in.accept("ASYMMETRIC") && in.accept("SYMMETRIC");
    Expr low = above(Rank.PREDICATE);
    in.expect("AND");
    Expr high = above(Rank.PREDICATE);
    Expr test =
        value instanceof Expr.Row
            ? Expr.Call.of(
                Op.AND, Expr.Call.of(Op.GE, value, low), Expr.Call.of(Op.LE, value, high))
            : Expr.Call.of(Op.BETWEEN, value, low, high);
    return symmetric ? Expr.Call.of(Op.OR, test, Expr.Call.of(Op.BETWEEN, value, high, low)) : test;
  }
}
