package dev.cipolla.sql;

import dev.cipolla.sql.Token.Kind;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads queries. */
public final class QueryParser {
  private static final Set<String> STARTS = Keywords.setOf("SELECT WITH TABLE");
  private static final Set<String> CONTINUATIONS =
      Keywords.setOf(") UNION INTERSECT EXCEPT MINUS ORDER LIMIT OFFSET FETCH FOR LOCK");

  /** These change how the server works, and not what it answers. */
  private static final Set<String> HINTS =
      Keywords.setOf(
          """
          HIGH_PRIORITY STRAIGHT_JOIN SQL_SMALL_RESULT SQL_BIG_RESULT SQL_BUFFER_RESULT SQL_NO_CACHE
          SQL_CACHE""");

  private final Grammar grammar;

  private @Nullable List<Token> into;
  private int depth;
  private boolean mayCount;
  private boolean countsAllRows;

  /** The SELECTs so far, but for those of common table expressions. */
  private int selects;

  private int withTables;

  QueryParser(Grammar grammar) {
    this.grammar = grammar;
  }

  /** Allows INTO in the outermost query, and has its variables added to the list. */
  void collectInto(List<Token> targets) {
    into = targets;
  }

  /** Allows SQL_CALC_FOUND_ROWS in the first SELECT. */
  void allowCounting() {
    mayCount = true;
  }

  boolean countsAllRows() {
    return countsAllRows;
  }

  boolean inQuery() {
    return depth > 0;
  }

  /** Tells {@code ((SELECT 1) UNION ...)} from {@code ((SELECT 1) + 1)} without backtracking. */
  public boolean atParenthesized() {
    Tokens in = grammar.in;
    int opens = 0;
    while (in.peek(opens).is("(") && opens <= Grammar.MAX_NESTING) {
      opens++;
    }
    boolean values =
        in.peek(opens).is("VALUES")
            && in.peek(opens + 1).is(grammar.has(Feature.VALUES_LISTS) ? "(" : "ROW");
    if (opens == 0 || !(values || STARTS.contains(in.peek(opens).key()))) {
      return false;
    }
    for (int inner = opens - 1; inner > 0; inner--) {
      if (!CONTINUATIONS.contains(
          in.get(grammar.parentheses.closing(in.position() + inner) + 1).key())) {
        return false;
      }
    }
    return true;
  }

  public Query parenthesized() throws SQLException {
    grammar.in.expect("(");
    Query query = query(with());
    grammar.in.expect(")");
    return query;
  }

  List<Query.Cte> with() throws SQLException {
    Tokens in = grammar.in;
    if (!in.accept("WITH")) {
      return List.of();
    }
    int siblings = grammar.enter();
    depth++;
    withTables++;
    boolean recursive = in.accept("RECURSIVE");
    List<Query.Cte> tables = new ArrayList<>();
    do {
      String name = grammar.name();
      List<String> columns = in.at("(") ? in.identifierList() : List.of();
      in.expect("AS");
      if (!in.accept("NOT", "MATERIALIZED")) {
        in.accept("MATERIALIZED");
      }
      // Oracle has no word for it, and asks for the list of columns instead.
      boolean mayRecur =
          recursive || (grammar.has(Feature.IMPLICIT_RECURSION) && !columns.isEmpty());
      tables.add(new Query.Cte(name, columns, parenthesized(), mayRecur));
      grammar.grow();
    } while (in.accept(","));
    withTables--;
    depth--;
    grammar.leave(siblings);
    return List.copyOf(tables);
  }

  /** Reads the query that follows its common table expressions. */
  Query query(List<Query.Cte> with) throws SQLException {
    Tokens in = grammar.in;
    int siblings = grammar.enter();
    depth++;
    WindowParser.Scope outer = grammar.windows.scope();
    Query.Body body = setOperations(false);
    List<Query.Ordering> orderBy = orderBy();
    Expr limit = null;
    Expr offset = null;
    if (grammar.has(Feature.COMPUTED_LIMITS) && in.accept("OFFSET")) {
      offset = count();
      in.acceptAny("ROWS", "ROW");
    }
    if (!(grammar.has(Feature.COMPUTED_LIMITS) && in.accept("LIMIT", "ALL"))
        && in.accept("LIMIT")) {
      limit = count();
      if (in.accept(",")) {
        offset = limit;
        limit = count();
      }
    }
    boolean standard = grammar.has(Feature.OFFSET_FETCH);
    if (offset == null && (limit != null || standard) && in.accept("OFFSET")) {
      offset = count();
      if (standard) {
        in.acceptAny("ROWS", "ROW");
      }
    }
    if (limit == null && standard && in.at("FETCH")) {
      limit = fetch();
    }
    into();
    String lock = lock(body);
    into();
    grammar.windows.use(outer);
    depth--;
    grammar.leave(siblings);
    boolean bare = with.isEmpty() && orderBy.isEmpty() && limit == null && offset == null;
    if (bare && lock == null && body instanceof Query.Nested nested) {
      return nested.query();
    }
    Query query = new Query(with, body, orderBy, limit, offset, lock);
    return in.syntax().language().rewrite(query, in);
  }

  /** INTERSECT binds tighter than UNION and EXCEPT, but not on Oracle. */
  private Query.Body setOperations(boolean intersections) throws SQLException {
    Tokens in = grammar.in;
    boolean oneLevel = grammar.has(Feature.FLAT_SET_OPERATIONS);
    boolean innermost = intersections || oneLevel;
    int siblings = grammar.startChain();
    Query.Body body = innermost ? term() : setOperations(true);
    for (Query.SetKind kind = setKind();
        kind != null && (oneLevel || intersections == (kind == Query.SetKind.INTERSECT));
        kind = setKind()) {
      in.next();
      boolean all = !in.accept("DISTINCT") && in.accept("ALL");
      body = new Query.SetOperation(kind, all, body, innermost ? term() : setOperations(true));
      grammar.growBranch();
    }
    grammar.endChain(siblings);
    return body;
  }

  private Query.@Nullable SetKind setKind() {
    return switch (grammar.in.peek().key()) {
      case "UNION" -> Query.SetKind.UNION;
      case "INTERSECT" -> Query.SetKind.INTERSECT;
      case "EXCEPT" -> Query.SetKind.EXCEPT;
      case "MINUS" -> grammar.has(Feature.MINUS) ? Query.SetKind.EXCEPT : null;
      default -> null;
    };
  }

  private Query.Body term() throws SQLException {
    Tokens in = grammar.in;
    if (in.at("(")) {
      return new Query.Nested(parenthesized());
    } else if (in.accept("TABLE")) {
      return projection(List.of(new Query.Star(null)), grammar.tables.table());
    } else if ((grammar.has(Feature.VALUES_ROW) || grammar.has(Feature.VALUES_LISTS))
        && in.accept("VALUES")) {
      Query.Body rows = row();
      while (in.accept(",")) {
        rows = new Query.SetOperation(Query.SetKind.UNION, true, rows, row());
        grammar.growBranch();
      }
      return rows;
    }
    return select();
  }

  private Query.Body row() throws SQLException {
    boolean bare = grammar.has(Feature.VALUES_LISTS);
    grammar.in.expect(bare ? new String[] {"("} : new String[] {"ROW", "("});
    List<Query.Item> items = new ArrayList<>();
    for (Expr value : grammar.expressions()) {
      items.add(
          new Query.Single(
              value, bare ? "column" + (items.size() + 1) : "column_" + items.size(), true));
    }
    grammar.in.expect(")");
    return projection(List.copyOf(items), null);
  }

  private static Query.Select projection(List<Query.Item> items, @Nullable From from) {
    return new Query.Select(false, items, from, null, List.of(), false, null);
  }

  private Query.Select select() throws SQLException {
    Tokens in = grammar.in;
    in.expect("SELECT");
    grammar.windows.use(new WindowParser.Scope(in.position()));
    selects += withTables == 0 ? 1 : 0;
    List<Expr> distinctOn = List.of();
    if (grammar.has(Feature.DISTINCT_ON) && in.accept("DISTINCT", "ON", "(")) {
      distinctOn = grammar.expressions();
      in.expect(")");
    }
    boolean distinct = modifiers();
    List<Query.Item> items = new ArrayList<>();
    do {
      if (!items.isEmpty() && in.at("*") && grammar.has(Feature.STAR_COMES_FIRST)) {
        throw in.unexpected("an expression");
      }
      boolean none =
          items.isEmpty()
              && in.at("FROM")
              && in.peek(-3).is("EXISTS")
              && grammar.has(Feature.EXISTS_WITHOUT_COLUMNS);
      items.add(none ? new Query.Single(new Expr.Literal(Value.of(1)), "1", true) : item());
    } while (in.accept(","));
    into();
    From from = in.accept("FROM") && !acceptDual() ? grammar.tables.list() : null;
    Expr where = grammar.ownOperands.afterWhere(grammar.clause("WHERE"));
    List<Expr> groupBy = new ArrayList<>();
    boolean rollup = in.accept("GROUP", "BY") && groupBy(groupBy);
    Expr having = grammar.clause("HAVING");
    List<Expr.Window> windows = grammar.windows.clause();
    return new Query.Select(
        distinct,
        List.copyOf(items),
        from,
        where,
        List.copyOf(groupBy),
        rollup,
        having,
        windows,
        distinctOn);
  }

  /** Reads the words after SELECT, and tells whether DISTINCT is among them. */
  private boolean modifiers() throws SQLException {
    Tokens in = grammar.in;
    boolean distinct = false;
    while (true) {
      if (in.at("SQL_CALC_FOUND_ROWS") && mayCount && selects == 1 && withTables == 0) {
        countsAllRows = true;
      } else if (in.at("SQL_CALC_FOUND_ROWS")
          || (grammar.has(Feature.SELECT_TOP) && in.at("TOP"))) {
        throw in.unsupported(in.peek().key());
      } else if (in.at("DISTINCT")
          || in.at(grammar.has(Feature.SELECT_MODIFIERS) ? "DISTINCTROW" : "UNIQUE")) {
        distinct = true;
      } else if (!in.at("ALL")
          && !(grammar.has(Feature.SELECT_MODIFIERS) && HINTS.contains(in.peek().key()))) {
        return distinct;
      }
      in.next();
    }
  }

  private boolean acceptDual() {
    Tokens in = grammar.in;
    // Elsewhere DUAL is a table, which may have an alias or be joined.
    boolean alone =
        grammar.has(Feature.DUAL_IS_KEYWORD)
            || !(in.peek(1).is(",") || in.peek(1).isName())
            || in.peek(1).is("WHERE")
            || CONTINUATIONS.contains(in.peek(1).key());
    return alone && in.accept("DUAL");
  }

  Query.Item item() throws SQLException {
    Tokens in = grammar.in;
    if (in.accept("*")) {
      return new Query.Star(null);
    }
    for (int i = 0; i <= 2 && in.peek(i).isName() && in.peek(i + 1).is("."); i += 2) {
      if (in.peek(i + 2).is("*")) {
        String table = in.peek(i).text();
        in.seek(in.position() + i + 3);
        return new Query.Star(table);
      }
    }
    int start = in.position();
    Expr expr = grammar.expression();
    int end = in.position();
    boolean explicit = in.accept("AS");
    if (grammar.has(Feature.STRING_ALIASES) && in.peek().kind() == Kind.STRING) {
      return new Query.Single(expr, in.syntax().language().aliasLabel(in.next().text()), true);
    } else if (explicit && grammar.has(Feature.KEYWORD_LABELS)) {
      return new Query.Single(expr, in.identifier(), true);
    } else if (explicit || in.atIdentifier()) {
      return new Query.Single(expr, in.syntax().language().aliasLabel(grammar.name()), true);
    }
    return new Query.Single(expr, label(expr, in, start, end), false);
  }

  private void into() throws SQLException {
    Tokens in = grammar.in;
    if (!in.at("INTO")) {
      return;
    }
    List<Token> targets = into;
    if (targets == null || !targets.isEmpty() || depth > 1) {
      throw in.unsupported("SELECT ... INTO");
    }
    in.next();
    do {
      if (!in.atIdentifier() && in.peek().kind() != Kind.VARIABLE) {
        throw in.unexpected("a variable");
      }
      targets.add(in.next());
    } while (in.accept(","));
  }

  /** Adds the keys to the list, and tells whether they are rolled up. */
  private boolean groupBy(List<Expr> keys) throws SQLException {
    Tokens in = grammar.in;
    boolean enclosed = in.accept("ROLLUP", "(");
    do {
      if (in.at("CUBE", "(") || in.at("ROLLUP", "(") || in.at("GROUPING", "SETS")) {
        throw in.unsupported("CUBE, GROUPING SETS or a partial ROLLUP");
      }
      keys.add(key());
    } while (in.accept(","));
    if (enclosed) {
      in.expect(")");
    }
    return enclosed || in.accept("WITH", "ROLLUP");
  }

  /** Reads ORDER BY, if it comes next. */
  public List<Query.Ordering> orderBy() throws SQLException {
    return grammar.in.accept("ORDER", "BY") ? orderings() : List.of();
  }

  /** Reads a list of sort keys. */
  public List<Query.Ordering> orderings() throws SQLException {
    Tokens in = grammar.in;
    List<Query.Ordering> keys = new ArrayList<>();
    do {
      Expr key = key();
      boolean descending = !in.accept("ASC") && in.accept("DESC");
      Boolean nullsFirst = null;
      if (grammar.has(Feature.NULLS_ORDERING) && in.accept("NULLS")) {
        nullsFirst = in.at("FIRST");
        in.expect(nullsFirst ? "FIRST" : "LAST");
      }
      keys.add(new Query.Ordering(key, descending, nullsFirst));
    } while (in.accept(","));
    return List.copyOf(keys);
  }

  /** Only MariaDB takes TRUE and FALSE for column numbers here. */
  private Expr key() throws SQLException {
    boolean truth =
        (grammar.in.at("TRUE") || grammar.in.at("FALSE"))
            && grammar.has(Feature.TRUTH_IS_NO_POSITION);
    Expr key = grammar.expression();
    return truth && key instanceof Expr.Literal ? OperandParser.NULL : key;
  }

  /** A number of rows: a literal, a placeholder or a procedure's variable. */
  Expr count() throws SQLException {
    Tokens in = grammar.in;
    if (grammar.has(Feature.COMPUTED_LIMITS)) {
      return grammar.expression();
    } else if (in.peek().kind() == Kind.INTEGER || in.peek().kind() == Kind.PLACEHOLDER) {
      return grammar.operands.operand();
    } else if (!in.atIdentifier()) {
      throw in.unexpected("a number of rows");
    }
    return new Expr.Name(List.of(in.next().text()));
  }

  private Expr fetch() throws SQLException {
    Tokens in = grammar.in;
    in.expect("FETCH", in.peek(1).is("NEXT") ? "NEXT" : "FIRST");
    Expr limit = in.at("ROW") || in.at("ROWS") ? new Expr.Literal(Value.of(1)) : count();
    in.expect(in.at("ROW") ? "ROW" : "ROWS", "ONLY");
    return limit;
  }

  private @Nullable String lock(Query.Body body) throws SQLException {
    Tokens in = grammar.in;
    if (in.accept("LOCK", "IN", "SHARE", "MODE")) {
      return "LOCK IN SHARE MODE";
    } else if (!in.accept("FOR")) {
      return null;
    }
    String weaker =
        !grammar.has(Feature.KEY_LOCKS)
            ? ""
            : in.accept("NO", "KEY") ? "NO KEY " : in.accept("KEY") ? "KEY " : "";
    String strength = weaker + (in.at("SHARE") ? "SHARE" : "UPDATE");
    in.expect(in.at("SHARE") ? "SHARE" : "UPDATE");
    // Without OF all tables are locked, which shows only where locked rows are skipped or fail.
    boolean some = in.accept("OF");
    if (some) {
      do {
        in.qualifiedName();
      } while (in.accept(","));
    }
    boolean oneTable = body instanceof Query.Select select && select.from() instanceof From.Named;
    if (some && !oneTable && (in.at("NOWAIT") || in.at("SKIP"))) {
      throw in.unsupported("FOR " + strength + " OF with NOWAIT or SKIP LOCKED on a join");
    }
    String waiting = "";
    if (in.accept("NOWAIT")) {
      waiting = " NOWAIT";
    } else if (in.accept("SKIP", "LOCKED")) {
      waiting = " SKIP LOCKED";
    } else if (in.accept("WAIT")) {
      waiting = " WAIT " + in.integer();
    }
    return "FOR " + strength + waiting;
  }

  private static String label(Expr expr, Tokens in, int start, int end) {
    return expr instanceof Expr.Name name
        ? name.parts().get(name.parts().size() - 1)
        : in.syntax().language().label(expr, in, start, end);
  }
}
