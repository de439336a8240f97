package dev.cipolla.sql;

import dev.cipolla.error.Errors;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parts of one parse, and the limits that they share. Every part consumes only what it puts
 * into the tree, so whatever has no node is left over, and refused.
 */
public final class Grammar {
  static final int MAX_NESTING = 200;

  /** Bounds the tree for all code that walks it: {@code a + b + c} is as high as it is long. */
  static final int MAX_HEIGHT = 500;

  /** Walking a set operation takes far less stack than walking an operator does. */
  private static final int BRANCHES_PER_LEVEL = 5;

  public final Tokens in;
  final Parentheses parentheses;

  final OperatorParser operators = new OperatorParser(this);
  public final OperandParser operands = new OperandParser(this);
  final FunctionParser functions = new FunctionParser(this);
  public final WindowParser windows = new WindowParser(this);
  public final QueryParser queries = new QueryParser(this);
  final FromParser tables = new FromParser(this);
  final WriteParser writes = new WriteParser(this);
  final StandardWriteParser standardWrites = new StandardWriteParser(this);
  final Language.Operands ownOperands;

  private int nesting;
  private int branches;

  /** The height of the tallest subtree since the last {@link #enter}. */
  private int height;

  Grammar(Tokens in) {
    this.in = in;
    this.parentheses = new Parentheses(in);
    this.ownOperands = in.syntax().language().operands(this);
  }

  boolean has(Feature feature) {
    return in.syntax().has(feature);
  }

  public Expr expression() throws SQLException {
    return operators.expression();
  }

  public List<Expr> expressions() throws SQLException {
    List<Expr> list = new ArrayList<>();
    do {
      list.add(expression());
    } while (in.accept(","));
    return List.copyOf(list);
  }

  /** The expression after a keyword, if that keyword comes next. */
  @Nullable Expr clause(String keyword) throws SQLException {
    return in.accept(keyword) ? expression() : null;
  }

  /** Takes a name that is not a reserved word. */
  String name() throws SQLException {
    if (!in.atIdentifier()) {
      throw in.unexpected("a name");
    }
    return in.next().text();
  }

  /** Goes one level down, and gives what {@link #leave} needs. */
  public int enter() throws SQLException {
    if (++nesting > MAX_NESTING) {
      throw tooDeep();
    }
    return startChain();
  }

  static SQLException tooDeep() {
    return Errors.limit(
        "a statement that nests this deeply",
        MAX_NESTING,
        "Use fewer levels of parentheses. A thread with a small stack allows fewer than the limit.");
  }

  public void leave(int siblings) throws SQLException {
    nesting--;
    grow();
    endChain(siblings);
  }

  /** Starts to measure a subtree, and gives what {@link #endChain} needs. */
  public int startChain() {
    int siblings = height;
    height = 0;
    return siblings;
  }

  /** Puts a node on top of all that was read since the chain started. */
  public void grow() throws SQLException {
    if (++height > MAX_HEIGHT) {
      throw Errors.limit(
          "a chain of this many operators, joins or set operations",
          MAX_HEIGHT,
          "Split the statement.");
    }
  }

  /** As {@link #grow}, for a further branch of a set operation. */
  void growBranch() throws SQLException {
    if (++branches % BRANCHES_PER_LEVEL == 0) {
      grow();
    }
  }

  public void endChain(int siblings) {
    height = Math.max(height, siblings);
  }
}
