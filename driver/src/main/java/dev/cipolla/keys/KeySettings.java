package dev.cipolla.keys;

import dev.cipolla.error.Errors;
import java.sql.SQLException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The settings that name and unlock a key, by their names after "cipolla.". */
@FunctionalInterface
public interface KeySettings {
  /** Null for a setting that is not given. */
  @Nullable String get(String name);

  /**
   * A secret without which there is no going on. A command may ask for it at the terminal.
   *
   * @param what as in "password of the keystore"
   */
  default String secret(String name, String what) throws SQLException {
    String secret = get(name);
    if (secret == null || secret.isEmpty()) {
      throw Errors.setup(
          "The " + what + " is not set", "Set cipolla." + name + " or " + variable(name) + ".");
    }
    return secret;
  }

  /** The environment variable of a setting. */
  static String variable(String name) {
    return "CIPOLLA_" + name.replaceAll("[A-Z]", "_$0").toUpperCase(Locale.ROOT);
  }
}
