package dev.cipolla.sql;

/**
 * One word, literal or symbol of a statement.
 *
 * @param text without quotes or escapes; a word is folded as the database folds names
 * @param key what {@link #is} matches: a symbol, or a word in upper case. It is empty for all else,
 *     and for a word that cannot be a keyword because it touches the dot of a qualified name.
 * @param start the offset of its first character in the source
 * @param end the offset after its last
 */
public record Token(Kind kind, String text, String key, int start, int end) {
  public enum Kind {
    /** A keyword, or a name without quotes. */
    WORD,
    /** A name in quotes. */
    QUOTED,
    STRING,
    /** {@code _latin1} or the {@code N} before a string. The text is the character set. */
    INTRODUCER,
    INTEGER,
    DECIMAL,
    /** A number with an exponent. */
    FLOAT,
    /** The text is the hexadecimal digits. */
    HEX,
    /** The text is the binary digits. */
    BITS,
    PLACEHOLDER,
    /** {@code @name} or {@code @@name} as written; on Oracle also {@code :name}. */
    VARIABLE,
    SYMBOL,
    /** Follows the last token. */
    END
  }

  /** Takes a symbol, or a keyword in upper case. */
  public boolean is(String keywordOrSymbol) {
    return key.equals(keywordOrSymbol);
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED;
  }

  /** Whether it is a word that means something to some database. */
  public boolean isKeyword() {
    return Keywords.isKnown(key);
  }

  /** A literal, or a placeholder. */
  public boolean isValue() {
    return isNumber()
        || kind == Kind.STRING
        || kind == Kind.HEX
        || kind == Kind.BITS
        || kind == Kind.PLACEHOLDER;
  }

  public boolean isNumber() {
    return kind == Kind.INTEGER || kind == Kind.DECIMAL || kind == Kind.FLOAT;
  }

  /** Says what it is, but never what a literal holds. */
  @Override
  public String toString() {
    return switch (kind) {
      // A stray quote turns data into words, so only words of SQL itself are shown.
      case WORD -> Keywords.isKnown(key) ? key : "a name";
      case QUOTED -> "a quoted name";
      case STRING, INTRODUCER -> "a string";
      case INTEGER, DECIMAL, FLOAT -> "a number";
      case HEX, BITS -> "a binary literal";
      case PLACEHOLDER -> "a placeholder";
      case VARIABLE -> "a variable";
      case SYMBOL -> "'" + key + "'";
      case END -> "the end of the statement";
    };
  }
}
