package dev.cipolla.schema;

import java.security.SecureRandom;
import java.util.Locale;

/** The names of what the driver keeps on the server. New names are random, so none is reused. */
public final class Names {
  private static final String PREFIX = "cipolla_";
  public static final String CATALOG = PREFIX + "catalog";
  public static final String LOCK = PREFIX + "lock";
  public static final String HIDDEN_KEY = PREFIX + "key";

  /** A table that never exists: the parent of foreign keys that wait for theirs. */
  public static final String NO_PARENT = PREFIX + "no_parent";

  private static final String MARKER = PREFIX + "m_";
  private static final String KEY_PART = PREFIX + "part_";
  private static final String COMING = PREFIX + "coming_";
  private static final int LONGEST_STEM = 40;
  private static final SecureRandom RANDOM = new SecureRandom();

  private Names() {}

  /** True for the catalog's tables, markers, hidden keys, and the indexes that the driver adds. */
  public static boolean isReserved(String name) {
    return name.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  public static boolean isCatalogTable(String name) {
    return name.equalsIgnoreCase(CATALOG) || name.equalsIgnoreCase(LOCK);
  }

  public static boolean isMarker(String name) {
    return name.regionMatches(true, 0, MARKER, 0, MARKER.length());
  }

  public static boolean isCell(String name) {
    return name.matches("(?s).*\\$[a-z]+_[0-9a-z]{6}");
  }

  public static String marker() {
    return MARKER + random(8);
  }

  /** The hidden column that holds one part of an index: an expression's value, or a prefix. */
  public static String keyPart(String index, int position) {
    return KEY_PART
        + Integer.toUnsignedString(index.toLowerCase(Locale.ROOT).hashCode(), 36)
        + "_"
        + position;
  }

  public static boolean isKeyPart(String name) {
    return name.startsWith(KEY_PART);
  }

  /** A hidden column that collects a column's values while an ALTER TABLE is under way. */
  public static String coming(int position) {
    return COMING + position;
  }

  public static boolean isComing(String name) {
    return name.startsWith(COMING);
  }

  /** A physical column, as in {@code salary$ope_k3x09a}. */
  public static String cell(String column, String form) {
    return stem(isReserved(column) ? column.substring(PREFIX.length()) : column)
        + "$"
        + form.toLowerCase(Locale.ROOT)
        + "_"
        + random(6);
  }

  /** An index or constraint that plays a {@code role} for the one that the application named. */
  public static String helper(String role, String table, String name) {
    return PREFIX
        + role
        + Integer.toUnsignedString((table + "." + name).hashCode(), 36)
        + "_"
        + stem(name);
  }

  public static String random(int length) {
    StringBuilder text = new StringBuilder();
    RANDOM.ints(length, 0, 36).forEach(digit -> text.append(Character.forDigit(digit, 36)));
    return text.toString();
  }

  private static String stem(String name) {
    return name.substring(0, Math.min(name.length(), LONGEST_STEM));
  }
}
