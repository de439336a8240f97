package dev.cipolla.sql;

import dev.cipolla.sql.Token.Kind;
import java.util.Set;

/** Writes a statement without its values and comments, so that it can be kept in a file. */
public final class Masking {
  private static final Set<String> BEFORE_FIXED_STRING =
      Keywords.setOf("AS ESCAPE SEPARATOR -> ->>");
  private static final Set<String> SIZED_TYPES =
      Keywords.setOf("BINARY CHAR DATETIME DECIMAL FLOAT NUMBER NUMERIC TIME VARCHAR VARCHAR2");

  private Masking() {}

  /** Each literal becomes a placeholder, and a list of them after IN becomes one. */
  public static String withoutValues(Shape shape) {
    Tokens in = shape.tokens();
    StringBuilder sql = new StringBuilder();
    boolean inType = false;
    boolean inList = false;
    while (!in.atEnd()) {
      Token before = in.peek(-1);
      int start = in.position();
      boolean value = skipValue(in);
      String text = value ? "?" : in.source(start, start + 1);
      Token token = value ? in.get(start) : in.next();
      if (value && inType) {
        text = "1";
      } else if (value && BEFORE_FIXED_STRING.contains(before.key())) {
        text = "''";
      } else if (value && inList) {
        int end = in.position();
        while (in.accept(",") && skipValue(in) && (in.at(",") || in.at(")"))) {
          end = in.position();
        }
        in.seek(end);
      } else if (token.is("(") || token.is(")")) {
        inType = token.is("(") && SIZED_TYPES.contains(before.key());
        inList = token.is("(") && before.is("IN");
      }
      sql.append(start > 0 && before.end() < token.start() ? " " : "").append(text);
    }
    return sql.toString();
  }

  private static boolean skipValue(Tokens in) {
    Token token = in.peek();
    boolean prefixed =
        token.kind() == Kind.INTRODUCER
            || (Literals.isTemporalKeyword(token) && in.peek(1).kind() == Kind.STRING);
    if (token.is("{") && in.peek(2).kind() == Kind.STRING && in.peek(3).is("}")) {
      if (in.peek(1).is("ESCAPE")) {
        return false;
      }
      in.seek(in.position() + 4);
      return true;
    }
    boolean value =
        switch (token.kind()) {
          case STRING, INTEGER, DECIMAL, FLOAT, HEX, BITS, PLACEHOLDER -> true;
          default -> prefixed || ((token.is("TRUE") || token.is("FALSE")) && !isTest(in));
        };
    if (value) {
      in.seek(in.position() + (prefixed ? 2 : 1));
      while (in.peek().kind() == Kind.STRING) {
        in.next();
      }
    }
    return value;
  }

  private static boolean isTest(Tokens in) {
    return in.peek(-1).is("IS") || (in.peek(-1).is("NOT") && in.peek(-2).is("IS"));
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
