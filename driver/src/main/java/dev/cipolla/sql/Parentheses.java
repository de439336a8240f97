package dev.cipolla.sql;

import dev.cipolla.sql.Token.Kind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Looks ahead from an opening parenthesis. Query builders put a pair around each step of a long OR
 * or AND. The parser reads through such pairs in a loop, so that they cost it no stack.
 */
final class Parentheses {
  private static final Set<String> AFTER_OR =
      Keywords.setOf(") , ; OR THEN GROUP HAVING ORDER LIMIT FOR UNION");
  private static final Set<String> AFTER_AND = Keywords.setOf("AND && XOR");

  /** A pair, and what stands directly in it. */
  private static final class Pair {
    int closing;
    boolean hasComma;
    boolean hasLooserThanAnd;
  }

  private final Tokens in;
  private final Map<Integer, Pair> pairs = new HashMap<>();

  Parentheses(Tokens in) {
    this.in = in;
  }

  /** The index of the partner, or of the end if there is none. */
  int closing(int open) {
    return pair(open).closing;
  }

  /**
   * Whether the expression in the pair means the same without it, among the terms of an AND or OR.
   */
  boolean isRedundant(int open, String connective) {
    Pair pair = pair(open);
    Token after = in.get(pair.closing + 1);
    boolean ends = after.kind() == Kind.END || AFTER_OR.contains(after.key());
    return !pair.hasComma
        && (connective.equals(Op.OR)
            ? ends
            : !pair.hasLooserThanAnd && (ends || AFTER_AND.contains(after.key())));
  }

  private Pair pair(int open) {
    if (!pairs.containsKey(open)) {
      scan(open);
    }
    return Objects.requireNonNull(pairs.get(open));
  }

  /** Notes the inner pairs too, so that no token is looked at twice. */
  private void scan(int open) {
    Deque<Pair> unclosed = new ArrayDeque<>();
    int i = open;
    do {
      switch (in.get(i).key()) {
        case "(" -> {
          unclosed.push(new Pair());
          pairs.put(i, unclosed.element());
        }
        case ")" -> unclosed.pop().closing = i;
        case "," -> unclosed.element().hasComma = true;
        case "OR", "||", "XOR" -> unclosed.element().hasLooserThanAnd = true;
        default -> {}
      }
      i++;
    } while (!unclosed.isEmpty() && in.get(i).kind() != Kind.END);
    for (Pair pair : unclosed) {
      pair.closing = i;
    }
  }
}
