package dev.cipolla.sql;

import dev.cipolla.error.Fault;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads tables and joins. */
final class FromParser {
  private final Grammar grammar;

  FromParser(Grammar grammar) {
    this.grammar = grammar;
  }

  /** Tables between commas, which bind more loosely than JOIN. */
  From list() throws SQLException {
    int siblings = grammar.enter();
    From from = joins(factor());
    while (grammar.in.accept(",")) {
      From first = factor();
      From right = joins(first);
      // JSON_TABLE may read the tables before the comma, so they must be on its left.
      from = endsInExpansion(right) ? crossWithFirst(from, right, first) : cross(from, right);
      grammar.grow();
    }
    grammar.leave(siblings);
    return from;
  }

  private static boolean endsInExpansion(From from) {
    return from instanceof From.Join join
        && (join.right() instanceof From.Expanded
            || join.right() instanceof From.Function
            || (join.right() instanceof From.Derived derived && derived.lateral()))
        && isLeftDeep(join);
  }

  private static boolean isLeftDeep(From from) {
    return !(from instanceof From.Join join)
        || (join.kind() != From.JoinKind.RIGHT
            && !join.natural()
            && join.using().isEmpty()
            && isLeftDeep(join.left()));
  }

  private From joins(From first) throws SQLException {
    From from = first;
    while (atJoin()) {
      from = join(from);
      grammar.grow();
    }
    return from;
  }

  private boolean atJoin() {
    return switch (grammar.in.peek().key()) {
      case "JOIN", "INNER", "CROSS", "LEFT", "RIGHT", "NATURAL" -> true;
      case "STRAIGHT_JOIN" -> grammar.has(Feature.STRAIGHT_JOIN);
      case "FULL" -> grammar.has(Feature.FULL_JOIN);
      default -> false;
    };
  }

  private From join(From left) throws SQLException {
    Tokens in = grammar.in;
    boolean natural = in.accept("NATURAL");
    boolean crossed = in.at("CROSS");
    From.JoinKind kind = From.JoinKind.INNER;
    if (in.at("LEFT") || in.at("RIGHT") || (in.at("FULL") && grammar.has(Feature.FULL_JOIN))) {
      kind = From.JoinKind.valueOf(in.next().key());
      in.accept("OUTER");
    } else {
      in.acceptAny("INNER", "CROSS");
    }
    in.expect(kind == From.JoinKind.INNER && in.at("STRAIGHT_JOIN") ? "STRAIGHT_JOIN" : "JOIN");
    From first = factor();
    if (natural || (crossed && grammar.has(Feature.BARE_CROSS_JOIN))) {
      return new From.Join(kind, left, first, null, List.of(), natural);
    }
    // In "a JOIN b JOIN c ON p ON q", the later join is the right side of the earlier.
    int siblings = grammar.enter();
    From right = joins(first);
    grammar.leave(siblings);
    if (!in.at("ON", "DUPLICATE", "KEY")
        && !(in.at("ON", "CONFLICT") && grammar.has(Feature.ON_CONFLICT))
        && in.accept("ON")) {
      return new From.Join(kind, left, right, grammar.expression(), List.of(), false);
    } else if (in.accept("USING")) {
      return new From.Join(kind, left, right, null, in.identifierList(), false);
    } else if (kind != From.JoinKind.INNER) {
      throw in.unexpected("ON or USING");
    }
    return crossWithFirst(left, right, first);
  }

  /** A join without a condition takes only the next table, and later joins build on the pair. */
  @SuppressWarnings("ReferenceEquality")
  private static From crossWithFirst(From left, From right, From first) {
    if (right != first && right instanceof From.Join join) {
      From joined = crossWithFirst(left, join.left(), first);
      return new From.Join(
          join.kind(), joined, join.right(), join.on(), join.using(), join.natural());
    }
    return cross(left, right);
  }

  private static From cross(From left, From right) {
    return new From.Join(From.JoinKind.INNER, left, right, null, List.of(), false);
  }

  private From factor() throws SQLException {
    Tokens in = grammar.in;
    boolean lateral = in.accept("LATERAL", "(");
    if (lateral) {
      in.seek(in.position() - 1);
    }
    if (lateral || grammar.queries.atParenthesized()) {
      return derived(lateral);
    } else if (in.accept("(")) {
      From inner = list();
      in.expect(")");
      return inner;
    } else if (in.accept("{", "OJ")) {
      From inner = list();
      in.expect("}");
      return inner;
    }
    if (in.accept("JSON_TABLE", "(")) {
      return expanded();
    }
    if (grammar.has(Feature.TABLE_FUNCTIONS)
        && (in.peek(1).is("(") || (in.peek(2).is("(") && in.accept("LATERAL")))) {
      return function();
    }
    From.Named table = table();
    String alias = alias();
    indexHints();
    return new From.Named(table.database(), table.name(), alias);
  }

  private From function() throws SQLException {
    Tokens in = grammar.in;
    String name = grammar.name();
    in.expect("(");
    Expr.Call call =
        new Expr.Call(
            name.toUpperCase(Locale.ROOT), null, in.at(")") ? List.of() : grammar.expressions());
    in.expect(")");
    String alias = Objects.requireNonNullElse(alias(), name);
    List<String> columns = in.at("(") ? in.identifierList() : List.of(alias);
    if (columns.size() > 1) {
      throw in.unsupported("a function that gives several columns");
    }
    return new From.Function(call, alias, columns.get(0));
  }

  private From expanded() throws SQLException {
    Expr document = grammar.expression();
    grammar.in.expect(",");
    JsonRows rows = new JsonParser(grammar).rows();
    grammar.in.expect(")");
    String alias = alias();
    if (alias == null) {
      throw Fault.SYNTAX.error("Every table function must have an alias");
    }
    return new From.Expanded(document, rows, alias);
  }

  private From derived(boolean lateral) throws SQLException {
    Tokens in = grammar.in;
    Query query = grammar.queries.parenthesized();
    String alias = alias();
    if (alias == null && grammar.has(Feature.DERIVED_TABLES_NEED_ALIAS)) {
      throw Fault.DERIVED_WITHOUT_ALIAS.error("Every derived table must have its own alias");
    } else if (alias == null) {
      return new From.Derived(query, "derived " + in.position(), List.of(), lateral);
    }
    return new From.Derived(query, alias, in.at("(") ? in.identifierList() : List.of(), lateral);
  }

  /** A table's name, without an alias. */
  From.Named table() throws SQLException {
    Tokens in = grammar.in;
    if (in.at("ONLY") && grammar.has(Feature.ONLY_TABLES)) {
      throw in.unsupported("ONLY");
    }
    String first = grammar.name();
    return in.accept(".")
        ? new From.Named(first, in.identifier(), null)
        : new From.Named(null, first, null);
  }

  @Nullable String alias() throws SQLException {
    Tokens in = grammar.in;
    boolean hint = in.at("USE", "INDEX");
    return in.accept("AS") || (in.atIdentifier() && !hint) ? grammar.name() : null;
  }

  private void indexHints() throws SQLException {
    Tokens in = grammar.in;
    while ((in.peek(1).is("INDEX") || in.peek(1).is("KEY"))
        && in.acceptAny("USE", "FORCE", "IGNORE")) {
      in.next();
      if (in.accept("FOR") && !in.accept("JOIN")) {
        in.expect(in.at("ORDER") ? "ORDER" : "GROUP", "BY");
      }
      if (!in.accept("(", ")")) {
        in.identifierList();
      }
    }
  }
}
