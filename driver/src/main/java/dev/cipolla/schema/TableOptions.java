package dev.cipolla.schema;

import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The options after a table's elements, and the character set and collation among them. */
public record TableOptions(String sql, @Nullable String charset, @Nullable String collation) {

  /** Reads up to one of the {@code stops}, or to the end. */
  public static TableOptions read(Tokens tokens, String... stops) throws SQLException {
    int from = tokens.position();
    String sql = SqlText.until(tokens, stops);
    int end = tokens.position();
    String charset = null;
    String collation = null;
    for (tokens.seek(from); tokens.position() < end; ) {
      if (tokens.accept("CHARACTER", "SET") || tokens.accept("CHARSET")) {
        tokens.accept("=");
        charset = Elements.word(tokens);
      } else if (tokens.accept("COLLATE")) {
        tokens.accept("=");
        collation = Elements.word(tokens);
      } else {
        tokens.next();
      }
    }
    return new TableOptions(sql, charset, collation);
  }

  public boolean namesCollation() {
    return charset != null || collation != null;
  }

  /** Whether a table with these options keeps what a failed or undone statement has written. */
  public static boolean lackTransactions(String options) {
    return options
        .replaceFirst("(?i)\\bCOMMENT\\s*=?\\s*('[^']*+')++", "")
        .matches("(?is).*\\bENGINE\\s*=?\\s*['`]?(MyISAM|MEMORY|HEAP|CSV|ARCHIVE|MERGE|Aria)\\b.*");
  }
}
