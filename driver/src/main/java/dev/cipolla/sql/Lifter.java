package dev.cipolla.sql;

import dev.cipolla.sql.Token.Kind;
import dev.cipolla.value.Value;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the literals whose value cannot affect a statement's plan, types or labels: whole operands
 * of comparisons, BETWEEN, LIKE, IN lists, VALUES rows and SET. Select lists, GROUP BY, HAVING,
 * ORDER BY and LIMIT keep theirs, down into their subqueries, but for {@link SelectConstants}.
 */
final class Lifter {
  /** The literal in the tokens from {@code first} to {@code last}. */
  record Lifted(int first, int last, Value value) {}

  private static final Set<String> COMPARISONS = Keywords.setOf("= <> != < <= > >= <=>");
  private static final Set<String> BEFORE_CONDITION = Keywords.setOf("WHERE ON AND OR NOT (");
  private static final Set<String> AFTER_OPERAND =
      Keywords.setOf(
          """
          ) , AND OR XOR THEN ESCAPE WHERE GROUP HAVING ORDER LIMIT FOR LOCK UNION EXCEPT INTERSECT
          JOIN LEFT RIGHT INNER CROSS ON SET FETCH OFFSET RETURNING""");

  /** What holds within one pair of parentheses. */
  private static final class Level {
    final boolean insideFrozen;
    final boolean list;
    boolean frozen;
    boolean query;
    boolean rows;
    boolean between;

    Level(boolean insideFrozen, boolean list) {
      this.insideFrozen = insideFrozen;
      this.list = list;
      this.frozen = insideFrozen;
    }
  }

  private final Tokens tokens;
  private final List<Lifted> lifted = new ArrayList<>();
  private final Deque<Level> outer = new ArrayDeque<>();
  private Level level = new Level(false, false);
  private int betweenAnd = -2;

  private Lifter(Tokens tokens) {
    this.tokens = tokens;
  }

  static List<Lifted> find(Tokens tokens, List<SelectConstants.Item> selected) {
    Lifter lifter = new Lifter(tokens);
    for (SelectConstants.Item item : selected) {
      Token number = tokens.get(item.token());
      Value value = lifter.value(number, number);
      if (value != null) {
        lifter.lifted.add(new Lifted(item.token(), item.token(), value));
      }
    }
    int i = 0;
    while (tokens.get(i).kind() != Kind.END) {
      i = lifter.visit(i) + 1;
    }
    return lifter.lifted;
  }

  /** Gives the index of the last token that it dealt with. */
  private int visit(int i) {
    Token token = tokens.get(i);
    int last = level.frozen ? -1 : literalEnd(i);
    if (last >= 0 && isWholeOperand(i, last)) {
      Value value = value(token, tokens.get(last));
      if (value != null) {
        lifted.add(new Lifted(i, last, value));
        return last;
      }
    }
    if (!token.key().isEmpty()) {
      track(token.key(), i);
    }
    return i;
  }

  private void track(String key, int i) {
    switch (key) {
      case "(" -> {
        outer.push(level);
        level = new Level(level.frozen, level.rows || tokens.get(i - 1).is("IN"));
      }
      case ")" -> level = outer.isEmpty() ? level : outer.pop();
      case "SELECT", "GROUP", "HAVING", "WINDOW", "ORDER", "LIMIT" -> {
        level.frozen = true;
        level.query = true;
        level.rows = false;
      }
      case "FROM", "UPDATE" -> {
        level.frozen = level.insideFrozen || tokens.get(i - 1).is("DISTINCT");
        level.rows = false;
      }
      case "VALUES", "VALUE" -> {
        boolean insert = tokens.get(0).is("INSERT") || tokens.get(0).is("REPLACE");
        Token before = tokens.get(i - 1);
        boolean afterTarget = before.isName() || before.is(")");
        level.rows |= insert && outer.isEmpty() && !level.query && afterTarget;
      }
      case "DUPLICATE" -> level.query = true;
      case "CONFLICT", "RETURNING" -> level.rows &= !tokens.syntax().has(Feature.RETURNING);
      case "BETWEEN" -> level.between = true;
      case "AND" -> {
        betweenAnd = level.between ? i : betweenAnd;
        level.between = false;
      }
      default -> {}
    }
  }

  private int literalEnd(int i) {
    Token token = tokens.get(i);
    return switch (token.kind()) {
      case STRING, INTEGER, DECIMAL, FLOAT, HEX, BITS -> i;
      case SYMBOL -> token.is("-") && tokens.get(i + 1).isNumber() ? i + 1 : -1;
      case WORD ->
          tokens.get(i + 1).kind() == Kind.STRING && Literals.isTemporalKeyword(token) ? i + 1 : -1;
      case INTRODUCER ->
          tokens.get(i + 1).kind() == Kind.STRING || tokens.get(i + 1).kind() == Kind.HEX
              ? i + 1
              : -1;
      default -> -1;
    };
  }

  private boolean isWholeOperand(int first, int last) {
    Token before = tokens.get(first - 1);
    Token after = tokens.get(last + 1);
    if (level.list && !level.query && (before.is("(") || before.is(","))) {
      return after.is(",") || after.is(")") || COMPARISONS.contains(after.key());
    }
    if (COMPARISONS.contains(before.key())
        || before.is("LIKE")
        || before.is("BETWEEN")
        || first - 1 == betweenAnd) {
      return after.kind() == Kind.END || AFTER_OPERAND.contains(after.key());
    }
    return BEFORE_CONDITION.contains(before.key()) && COMPARISONS.contains(after.key());
  }

  private @Nullable Value value(Token first, Token last) {
    Syntax syntax = tokens.syntax();
    return switch (first.kind()) {
      case STRING ->
          syntax.has(Feature.PADDED_LITERALS) ? null : Literals.string(first.text(), syntax);
      case HEX, BITS -> {
        // What may stand for a number stays, since a parameter would reach the server as a string.
        Value bytes = Literals.binary(first, syntax);
        yield bytes.type().unsigned() && Literals.bytes(first).length <= Long.BYTES ? null : bytes;
      }
      case WORD -> {
        Value moment = Literals.temporal(first.key(), last.text());
        yield moment != null && syntax.language().takesTemporal(moment) ? moment : null;
      }
      case INTRODUCER ->
          Literals.introduced(
              first.text(),
              last.kind() == Kind.HEX
                  ? Literals.bytes(last)
                  : last.text().getBytes(StandardCharsets.UTF_8),
              syntax);
      default -> Literals.number(last, first.is("-"), syntax);
    };
  }
}
