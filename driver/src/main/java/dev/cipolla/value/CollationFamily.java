package dev.cipolla.value;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The collations that can be learned: those where a text's weights are the weights of its
 * characters, one after the other. Contractions and several levels rule out the others.
 */
public enum CollationFamily {
  /** One byte for each character. */
  SINGLE_BYTE(
      "latin1_(swedish|swedish_nopad|general|german1|spanish|danish)_ci|latin1_general_cs|ascii_general(_nopad)?_ci"),
  /** One weight for each character. */
  GENERAL("utf8(mb[34])?_general(_nopad)?_ci"),
  /** The first level of the Unicode Collation Algorithm, where a character has any number. */
  UCA("utf8(mb[34])?_unicode(_520)?(_nopad)?_ci|utf8mb4_0900_ai_ci");

  private final Pattern names;

  CollationFamily(String names) {
    this.names = Pattern.compile(names);
  }

  public static @Nullable CollationFamily of(String name) {
    for (CollationFamily family : values()) {
      if (family.names.matcher(name).matches()) {
        return family;
      }
    }
    return null;
  }
}
