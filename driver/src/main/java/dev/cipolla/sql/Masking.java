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
}
