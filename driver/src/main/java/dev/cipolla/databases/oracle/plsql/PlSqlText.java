package dev.cipolla.databases.oracle.plsql;

import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Brings PL/SQL into a form whose expressions the SQL parser reads. */
final class PlSqlText {
  /** The variable behind SQL%ROWCOUNT. */
  static final String ROW_COUNT = count("SQL");

  private static final Set<String> UNKNOWN =
      Set.of("SQLCODE", "SQLERRM", "BULK", "FORALL", "GOTO", "ROWTYPE", "ISOPEN");

  private PlSqlText() {}

  static String placeholder(int index) {
    return "?" + index;
  }

  static String count(String cursor) {
    return cursor + "%rowcount";
  }

  static String found(String cursor) {
    return cursor.equals("SQL") ? ROW_COUNT : cursor + "%found";
  }

  /** Placeholders and cursor attributes become variables, and a lone statement a block. */
  static Tokens rewrite(Tokens in) throws SQLException {
    boolean escaped = in.accept("{");
    boolean block = in.at("CREATE") || in.at("BEGIN") || in.at("DECLARE");
    in.accept("CALL");
    // Blanks keep the places in messages close to those of the statement.
    StringBuilder text = new StringBuilder(block ? "" : "BEGIN ");
    int placeholders = 0;
    if (escaped
        && in.peek().kind() == Token.Kind.PLACEHOLDER
        && in.peek(1).is("=")
        && in.peek(2).is("CALL")) {
      text.append('"').append(placeholder(placeholders++)).append("\" := ");
      in.seek(in.position() + 3);
    }
    while (!in.atEnd() && !(escaped && in.at("}") && in.peek(1).kind() == Token.Kind.END)) {
      int at = in.position();
      Token token = in.peek();
      if (UNKNOWN.contains(token.key())) {
        throw in.unsupported(token.key());
      }
      String attribute = in.peek(1).is("%") ? attribute(token.text(), in.peek(2).key()) : null;
      text.append(
          at == 0
              ? ""
              : in.sql().substring(in.get(at - 1).end(), token.start()).replaceAll("[^\n]", " "));
      if (attribute != null) {
        text.append(attribute);
      } else if (token.kind() == Token.Kind.PLACEHOLDER) {
        text.append(" \"").append(placeholder(placeholders++)).append("\" ");
      } else {
        text.append(in.source(at, at + 1));
      }
      in.seek(at + (attribute == null ? 1 : 3));
    }
    return Tokens.of(block ? text.toString() : text + "; END;", in.syntax());
  }

  private static @Nullable String attribute(String cursor, String name) {
    return switch (name) {
      case "ROWCOUNT" -> "\"" + count(cursor) + "\"";
      case "FOUND" -> "(\"" + found(cursor) + "\" > 0)";
      case "NOTFOUND" -> "(\"" + found(cursor) + "\" = 0)";
      default -> null;
    };
  }
}
