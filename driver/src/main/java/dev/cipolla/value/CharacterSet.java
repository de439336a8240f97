package dev.cipolla.value;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The MySQL character sets whose bytes and repertoire the driver knows. */
public enum CharacterSet {
  ASCII,
  LATIN1,
  UTF8MB3,
  UTF8MB4;

  private static final String LATIN1_CHARACTERS = latin1Characters();

  /** The set that a collation or a set's own name stands for, or null for an unknown one. */
  public static @Nullable CharacterSet of(@Nullable String collation) {
    if (collation == null) {
      return null;
    }
    int end = collation.indexOf('_');
    return switch (end < 0 ? collation : collation.substring(0, end)) {
      case "utf8mb4" -> UTF8MB4;
      case "utf8mb3", "utf8" -> UTF8MB3;
      case "latin1" -> LATIN1;
      case "ascii" -> ASCII;
      default -> null;
    };
  }

  public int maxBytes() {
    return this == UTF8MB4 ? 4 : this == UTF8MB3 ? 3 : 1;
  }

  public boolean holds(int codePoint) {
    return switch (this) {
      case ASCII -> codePoint < 0x80;
      case LATIN1 -> latin1Byte(codePoint) >= 0;
      case UTF8MB3 -> codePoint <= Character.MAX_VALUE;
      case UTF8MB4 -> true;
    };
  }

  public boolean holds(String text) {
    return this == UTF8MB4 || text.codePoints().allMatch(this::holds);
  }

  /** The text with a question mark for each character that the set lacks. */
  public String narrow(String text) {
    if (holds(text)) {
      return text;
    }
    StringBuilder result = new StringBuilder();
    text.codePoints().forEach(c -> result.appendCodePoint(holds(c) ? c : '?'));
    return result.toString();
  }

  public byte[] encode(String text) {
    String held = narrow(text);
    if (this != LATIN1) {
      return held.getBytes(StandardCharsets.UTF_8);
    }
    byte[] bytes = new byte[held.length()];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) latin1Byte(held.charAt(i));
    }
    return bytes;
  }

  /** The text, or null if the bytes are not well formed in this set. */
  public @Nullable String decode(byte[] bytes) {
    if (this == LATIN1) {
      char[] characters = new char[bytes.length];
      for (int i = 0; i < bytes.length; i++) {
        characters[i] = LATIN1_CHARACTERS.charAt(bytes[i] & 0xFF);
      }
      return new String(characters);
    }
    String text = new String(bytes, StandardCharsets.UTF_8);
    return Arrays.equals(encode(text), bytes) ? text : null;
  }

  /** A character's byte in latin1, or -1. */
  static int latin1Byte(int codePoint) {
    return codePoint < 0x80 ? codePoint : LATIN1_CHARACTERS.indexOf(codePoint, 0x80);
  }

  /** MySQL's latin1 is Windows-1252, with control characters in that code page's five gaps. */
  private static String latin1Characters() {
    Charset windows = Charset.forName("windows-1252");
    char[] characters = new char[256];
    for (int i = 0; i < characters.length; i++) {
      char decoded = new String(new byte[] {(byte) i}, windows).charAt(0);
      characters[i] = decoded == 0xFFFD ? (char) i : decoded;
    }
    return new String(characters);
  }
}
