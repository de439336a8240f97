package dev.cipolla.sql;

import dev.cipolla.error.Fault;
import dev.cipolla.sql.Expr.Window;
import dev.cipolla.sql.Token.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads OVER and WINDOW, and writes named windows out where they are used. */
public final class WindowParser {

  /** The named windows of the SELECT that starts at a token. They are read on first use. */
  static final class Scope {
    private final int start;
    private final Map<String, Window> windows = new HashMap<>();
    private @Nullable Map<String, Integer> definitions;

    Scope(int start) {
      this.start = start;
    }
  }

  private static final Window WHOLE = new Window(List.of(), List.of(), null);

  private final Grammar grammar;
  private Scope scope = new Scope(Integer.MAX_VALUE);
  private int definitionDepth;

  WindowParser(Grammar grammar) {
    this.grammar = grammar;
  }

  Scope scope() {
    return scope;
  }

  void use(Scope next) {
    scope = next;
  }

  public Expr over(String function, List<Expr> arguments) throws SQLException {
    Tokens in = grammar.in;
    if (definitionDepth > 0) {
      throw in.unsupported("a window function inside a window");
    }
    in.expect("OVER");
    Window window = in.at("(") ? definition() : named(grammar.name());
    return new Expr.Windowed(
        function, arguments, window.partitionBy(), window.orderBy(), window.frame());
  }

  /** Reads a WINDOW clause, if there is one. */
  List<Window> clause() throws SQLException {
    if (!grammar.in.accept("WINDOW")) {
      return List.of();
    }
    List<Window> defined = new ArrayList<>();
    do {
      defined.add(named(grammar.name()));
      grammar.in.expect("AS");
      // The definition has just been read, or was when a function used it.
      grammar.in.balanced();
    } while (grammar.in.accept(","));
    return List.copyOf(defined);
  }

  private Window named(String name) throws SQLException {
    String folded = name.toLowerCase(Locale.ROOT);
    Window window = scope.windows.get(folded);
    if (window == null) {
      Integer start = definitions().get(folded);
      if (start == null) {
        throw Fault.UNKNOWN_WINDOW.error("Window name '" + name + "' is not defined.");
      }
      int resume = grammar.in.position();
      grammar.in.seek(start);
      window = definition();
      grammar.in.seek(resume);
      scope.windows.put(folded, window);
    }
    return window;
  }

  /** Looks ahead for the WINDOW clause, which follows the select list that uses it. */
  private Map<String, Integer> definitions() throws SQLException {
    if (scope.definitions != null) {
      return scope.definitions;
    }
    Tokens in = grammar.in;
    Map<String, Integer> found = new HashMap<>();
    int resume = in.position();
    in.seek(scope.start);
    in.until("WINDOW", "SELECT", ";");
    while (in.accept("WINDOW") || in.accept(",")) {
      String name = grammar.name();
      in.expect("AS");
      if (found.put(name.toLowerCase(Locale.ROOT), in.position()) != null) {
        throw Fault.DUPLICATE_WINDOW.error("Window '" + name + "' is defined twice.");
      }
      in.balanced();
    }
    in.seek(resume);
    scope.definitions = found;
    return found;
  }

  private Window definition() throws SQLException {
    Tokens in = grammar.in;
    int siblings = grammar.enter();
    definitionDepth++;
    in.expect("(");
    boolean inherits = in.atIdentifier() && !in.peek(1).is("BY") && !atFrame();
    Window base = inherits ? named(grammar.name()) : WHOLE;
    List<Expr> partitionBy =
        !inherits && in.accept("PARTITION", "BY") ? grammar.expressions() : base.partitionBy();
    List<Query.Ordering> orderBy =
        base.orderBy().isEmpty() ? grammar.queries.orderBy() : base.orderBy();
    if (base.frame() != null) {
      throw in.unsupported("a window that builds on one with a frame");
    }
    Expr.Frame frame = atFrame() ? frame() : null;
    in.expect(")");
    definitionDepth--;
    grammar.leave(siblings);
    return new Window(partitionBy, orderBy, frame);
  }

  private boolean atFrame() {
    return grammar.in.at("ROWS") || grammar.in.at("RANGE");
  }

  private Expr.Frame frame() throws SQLException {
    Tokens in = grammar.in;
    boolean rows = in.next().is("ROWS");
    boolean between = in.accept("BETWEEN");
    Expr.Bound start = bound();
    Expr.Bound end = new Expr.Bound(0, null, null);
    if (between) {
      in.expect("AND");
      end = bound();
    }
    if ((start.direction() > 0 && start.offset() == null)
        || (end.direction() < 0 && end.offset() == null)
        || start.direction() > end.direction()) {
      throw in.unsupported("a window frame that ends before it starts");
    }
    return new Expr.Frame(rows, start, end);
  }

  private Expr.Bound bound() throws SQLException {
    Tokens in = grammar.in;
    if (in.accept("CURRENT", "ROW")) {
      return new Expr.Bound(0, null, null);
    }
    Expr offset = null;
    String unit = null;
    if (grammar.functions.atInterval()) {
      FunctionParser.Interval interval = grammar.functions.interval();
      offset = interval.amount();
      unit = interval.unit();
    } else if (!in.accept("UNBOUNDED")) {
      if (!in.peek().isNumber() && in.peek().kind() != Kind.PLACEHOLDER) {
        throw in.unexpected("a number");
      }
      offset = grammar.operands.operand();
    }
    if (in.accept("PRECEDING")) {
      return new Expr.Bound(-1, offset, unit);
    }
    in.expect("FOLLOWING");
    return new Expr.Bound(1, offset, unit);
  }
}
