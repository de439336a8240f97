package dev.cipolla.sql;

import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;

/** The names of user variables, which have several spellings. */
public final class VariableName {
  private VariableName() {}

  public static boolean isUser(Token token) {
    return token.kind() == Token.Kind.VARIABLE && isUser(token.text());
  }

  /** False for a system variable. */
  public static boolean isUser(String written) {
    return written.length() > 1 && written.charAt(0) == '@' && written.charAt(1) != '@';
  }

  /** The one spelling of a variable: in lower case and backquotes, after its {@code @}. */
  public static String of(String written) {
    String name = written.substring(1);
    String quote = name.substring(0, 1);
    if ("'\"`".contains(quote)) {
      name = name.substring(1, name.length() - 1).replace(quote + quote, quote);
    }
    return "@`" + name.toLowerCase(Locale.ROOT).replace("`", "``") + "`";
  }

  /** The variable as a message shows it. */
  public static String shown(String name) {
    return name.matches("@`[\\w.$]+`") ? name.replace("`", "") : name;
  }

  /** All the user variables among the tokens, each in its one spelling. */
  public static Set<String> in(Tokens tokens) {
    if (tokens.sql().indexOf('@', tokens.get(0).start()) < 0) {
      return Set.of();
    }
    Set<String> names = new LinkedHashSet<>();
    for (int i = 0; tokens.get(i).kind() != Token.Kind.END; i++) {
      Token token = tokens.get(i);
      // The host of an account touches the user's name.
      Token before = tokens.get(i - 1);
      boolean host =
          i > 0
              && before.end() == token.start()
              && (before.kind() == Token.Kind.STRING || before.kind() == Token.Kind.QUOTED);
      if (isUser(token) && !host) {
        names.add(of(token.text()));
      }
    }
    return names;
  }
}
