package dev.cipolla.schema;

import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * The owner of a view or procedure.
 *
 * @param account as CURRENT_USER() gives it
 * @param invoker has SQL SECURITY INVOKER, and so runs as its caller
 */
public record Definer(String account, boolean invoker) {
  /** The account in a DEFINER clause before {@code end}; null for none and for CURRENT_USER. */
  public static @Nullable String named(Tokens tokens, int end) throws SQLException {
    for (int i = 0; i < end; i++) {
      if (tokens.get(i).is("DEFINER") && tokens.get(i + 1).is("=")) {
        Token user = tokens.get(i + 2);
        Token host = tokens.get(i + 3);
        if (user.is("CURRENT_USER")) {
          return null;
        } else if (host.kind() != Token.Kind.VARIABLE) {
          return user.text() + "@%";
        }
        String written = host.text().substring(1);
        boolean quoted = !written.isEmpty() && "'\"`".indexOf(written.charAt(0)) >= 0;
        return user.text()
            + "@"
            + (quoted ? Tokens.of(written, tokens.syntax()).next().text() : written);
      }
    }
    return null;
  }

  /** The SQL with something else in place of each CURRENT_USER. */
  public static String replaceCurrentUser(String sql, Syntax syntax, String replacement)
      throws SQLException {
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Tokens tokens = Tokens.of(sql, syntax); !tokens.atEnd(); ) {
      Token token = tokens.next();
      if (token.is("CURRENT_USER") && !tokens.peek(-3).is("DEFINER")) {
        tokens.accept("(", ")");
        text.append(sql, copied, token.start()).append(replacement);
        copied = tokens.peek(-1).end();
      }
    }
    return text.append(sql, copied, sql.length()).toString();
  }

  /** The SQL with this account in place of each CURRENT_USER. */
  public String asCurrentUser(String sql, Syntax syntax) throws SQLException {
    return replaceCurrentUser(sql, syntax, "_utf8mb3 " + SqlText.string(account, syntax));
  }

  /** The account as statements spell it. */
  public String sql(Syntax syntax) {
    int at = account.lastIndexOf('@');
    String user = SqlText.name(at < 0 ? account : account.substring(0, at), syntax);
    return at < 0 || account.endsWith("@")
        ? user
        : user + "@" + SqlText.name(account.substring(at + 1), syntax);
  }

  public String security() {
    return invoker ? "INVOKER" : "DEFINER";
  }
}
