package dev.cipolla.keys;

import dev.cipolla.error.Errors;
import java.sql.SQLException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What an application knows of its catalog from outside the database.
 *
 * @param id see {@link Keyring#catalogId}; null for any
 * @param leastRevision 0 for any
 */
public record Pin(@Nullable String id, long leastRevision) {
  public static final Pin NONE = new Pin(null, 0);

  static Pin of(KeySettings settings) throws SQLException {
    String id = settings.get("catalogId");
    String least = settings.get("minRevision");
    if (id != null && !id.strip().matches("\\p{XDigit}{32}")) {
      throw Errors.setup(
          "cipolla.catalogId is not 32 hexadecimal digits", "Copy it from 'cipolla keys list'.");
    } else if (least != null && !least.strip().matches("\\d{1,18}")) {
      throw Errors.setup(
          "cipolla.minRevision is not a whole number", "Copy it from 'cipolla keys list'.");
    }
    return new Pin(
        id == null ? null : id.strip().toLowerCase(Locale.ROOT),
        least == null ? 0 : Long.parseLong(least.strip()));
  }

  public boolean isSet() {
    return id != null || leastRevision > 0;
  }
}
