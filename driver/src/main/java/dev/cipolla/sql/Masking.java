package dev.cipolla.sql;

import dev.cipolla.sql.Token.Kind;
import java.util.Set;

/** Writes a statement without its values and comments, so that it can be kept in a file. */
public final class Masking {
  private Masking() {}

  /**
   * Each literal becomes a placeholder, or a made-up one where the grammar takes none. A list after
   * IN becomes one item, and rows that look alike become one row.
   */
  public static String withoutValues(Shape shape) {
    return new MaskedText(shape).write();
  }

  /**
   * The statement's grammar alone. Every name and value is replaced, also those words that a stray
   * quote has cut out of a string.
   *
   * @param keywords the words that stay, in upper case
   */
  public static String skeleton(Shape shape, Set<String> keywords) {
    StringBuilder sql = new StringBuilder();
    for (Tokens in = shape.tokens(); !in.atEnd(); in.next()) {
      Token token = in.peek();
      boolean touches = in.position() == 0 || in.peek(-1).end() == token.start();
      sql.append(touches ? "" : " ")
          .append(
              switch (token.kind()) {
                case WORD -> isAmong(token, keywords) ? token.key() : "a";
                case QUOTED -> "`a`";
                case STRING -> "''";
                case INTRODUCER -> "_" + token.text();
                case INTEGER -> "1";
                case DECIMAL, FLOAT -> "1.1";
                case HEX, BITS -> "x'01'";
                case PLACEHOLDER -> "?";
                case VARIABLE -> token.text().startsWith("@@") ? "@@version" : "@a";
                case SYMBOL, END -> token.key();
              });
    }
    return sql.toString();
  }

  /** Whether a word that is no keyword touches the end of a string, as in {@code 'O'Brien}. */
  public static boolean hasStrayQuote(Shape shape, Set<String> keywords) {
    for (Tokens in = shape.tokens(); !in.atEnd(); in.next()) {
      Token next = in.peek(1);
      if (in.peek().kind() == Kind.STRING
          && next.kind() == Kind.WORD
          && next.start() == in.peek().end()
          && !isAmong(next, keywords)) {
        return true;
      }
    }
    return false;
  }

  /** A part of a qualified name has no key. */
  private static boolean isAmong(Token word, Set<String> keywords) {
    return !word.key().isEmpty() && keywords.contains(word.key());
  }
}
