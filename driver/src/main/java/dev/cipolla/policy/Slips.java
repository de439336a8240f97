package dev.cipolla.policy;

import java.text.Normalizer;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells what a name in a policy was meant to be, since a slip would leave a column in the clear.
 */
final class Slips {
  /** Word processors and chat programs replace straight quotes, which YAML then keeps. */
  private static final Pattern QUOTED =
      Pattern.compile(
          "[\\p{Pi}\\p{Pf}\u201a\u201e]+([^\\p{Pi}\\p{Pf}]+)[\\p{Pi}\\p{Pf}]+", Pattern.DOTALL);

  private static final Pattern STAR = Pattern.compile("[*\uff0a\u2217\u2731\ufe61]");
  private static final Pattern NOT_LETTER_OR_DIGIT = Pattern.compile("[^\\p{L}\\p{N}]");
  private static final Pattern DIGITS = Pattern.compile("[0-9]");
  private static final Pattern SEPARATORS = Pattern.compile("[.,;:|/\\s]+");

  /** Reserved in SQL, so hardly a name that is still to come. */
  private static final Set<String> WILDCARD_WORDS = Set.of("all", "default");

  private static final int SHORTEST_MISSPELLING = 4;

  private Slips() {}

  /** Mends what can have only one meaning: curly quotes, and other forms of the asterisk. */
  static String intended(String written) {
    Matcher quoted = QUOTED.matcher(written);
    String name = quoted.matches() ? quoted.group(1) : written;
    return STAR.matcher(name).matches() ? Policy.WILDCARD : name;
  }

  /** Whether a name that matches nothing may stand for this existing one. Both are folded. */
  static boolean mayMean(String written, String existing) {
    if (isMisspelling(written, existing) || WILDCARD_WORDS.contains(written)) {
      return true;
    } else if (written.chars().allMatch(Slips::isOrdinary)
        && existing.chars().allMatch(Slips::isOrdinary)) {
      return written.replace("_", "").equals(existing.replace("_", ""));
    }
    String bare = bare(existing);
    // An accent that was read in the wrong encoding leaves a wrong letter.
    return bare(written).equals(bare)
        || isMisspelling(bare(written), bare)
        || bare(written).isEmpty()
        || SEPARATORS.splitAsStream(written).anyMatch(part -> bare(part).equals(bare))
        || fitsPattern(written, existing);
  }

  private static boolean isOrdinary(int c) {
    return c == '_' || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
  }

  /** Names that differ in a number alone, like phone1 and phone2, are a series and no slip. */
  private static boolean isMisspelling(String written, String existing) {
    return written.length() >= SHORTEST_MISSPELLING
        && Spelling.isNear(written, existing)
        && !DIGITS.matcher(written).replaceAll("").equals(DIGITS.matcher(existing).replaceAll(""));
  }

  /** Without accents, quotes, spaces, punctuation and invisible characters. */
  private static String bare(String name) {
    return NOT_LETTER_OR_DIGIT
        .matcher(Normalizer.normalize(name, Normalizer.Form.NFKD))
        .replaceAll("");
  }

  /**
   * A pattern of the shell, of LIKE or of a regular expression: its literal parts occur in order.
   */
  private static boolean fitsPattern(String written, String existing) {
    if (written.chars().noneMatch(c -> "*%?^[".indexOf(c) >= 0)) {
      return false;
    }
    int from = 0;
    for (String part : written.split("\\[[^\\]]*]|[*%?^$.+/]")) {
      from = existing.indexOf(part, from);
      if (from < 0) {
        return false;
      }
      from += part.length();
    }
    return true;
  }
}
