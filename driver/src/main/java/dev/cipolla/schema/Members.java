package dev.cipolla.schema;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.CharacterSet;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The members of an ENUM or SET, which a definition can spell in several ways. */
public final class Members {
  /** What is left of a literal in a member that was stored as it was typed. */
  private static final Pattern AS_TYPED =
      Pattern.compile("(?is)\"(.*)\"|0?x((?:\\p{XDigit}{2})+)|0?b([01]+)");

  private Members() {}

  /**
   * A type with each member as the string that the database would keep. Other types stay as they
   * are.
   */
  public static String spelledOut(String type, @Nullable String collation, Syntax syntax)
      throws SQLException {
    Tokens tokens = Tokens.of(type, syntax);
    if (!syntax.has(Feature.MEMBER_TYPES) || !(tokens.at("ENUM", "(") || tokens.at("SET", "("))) {
      return type;
    }
    StringJoiner members = new StringJoiner(",", tokens.next().key() + "(", ")");
    do {
      tokens.next();
      members.add(SqlText.string(member(tokens, collation), syntax));
    } while (tokens.at(","));
    if (!tokens.accept(")")) {
      throw malformed();
    }
    return members + tokens.until();
  }

  private static String member(Tokens tokens, @Nullable String collation) throws SQLException {
    Token token = tokens.next();
    CharacterSet characters = CharacterSet.of(collation);
    String text;
    if (token.kind() == Token.Kind.STRING) {
      text = characters == null ? token.text() : characters.narrow(token.text());
    } else if ((token.kind() == Token.Kind.HEX || token.kind() == Token.Kind.BITS)
        && Parser.expression(tokens.sql().substring(token.start(), token.end()), tokens.syntax())
            instanceof Expr.Literal literal
        && literal.value().content() instanceof byte[] bytes) {
      text = (characters == null ? CharacterSet.UTF8MB4 : characters).decode(bytes);
    } else {
      throw malformed();
    }
    if (text == null) {
      throw Errors.refusal(
          "a member whose bytes are no text in its column's character set",
          "Write it as a string.");
    }
    return "binary".equals(collation) ? text : withoutPadding(text);
  }

  private static String withoutPadding(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  private static SQLException malformed() {
    return Fault.SYNTAX.error("A member must be one string, or a hexadecimal or bit literal");
  }

  /**
   * The member among {@code wanted} that a stored one was meant to be. Some catalogs hold members
   * with their double quotes, digits or padding.
   */
  public static Optional<String> meant(String stored, List<String> wanted) {
    Matcher typed = AS_TYPED.matcher(stored);
    String text = stored;
    if (!wanted.contains(stored) && typed.matches()) {
      text =
          typed.group(1) != null
              ? typed.group(1).replace("\"\"", "\"")
              : new String(
                  typed.group(2) != null
                      ? HexFormat.of().parseHex(typed.group(2))
                      : new BigInteger(typed.group(3), 2).toByteArray(),
                  StandardCharsets.UTF_8);
    }
    String meant = withoutPadding(text);
    // Spaces within double quotes were lost.
    return wanted.contains(meant)
        ? Optional.of(meant)
        : wanted.stream()
            .filter(member -> stored.startsWith("\"") && member.replace(" ", "").equals(meant))
            .findFirst();
  }
}
