package dev.cipolla.cli;

import dev.cipolla.error.Errors;
import dev.cipolla.keys.KeySource;
import java.io.Console;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * How a command gets its keys. Passwords come from the environment or the terminal, never from
 * arguments, which other users of the machine can see.
 */
final class KeyOptions {
  @Option(
      names = "--keystore",
      paramLabel = "FILE",
      description =
          "The keystore (default: CIPOLLA_KEYSTORE). Its password is in"
              + " CIPOLLA_KEYSTORE_PASSWORD, or is asked for.")
  @Nullable Path keystore;

  KeySource source() throws SQLException {
    return KeySource.fromSettings(settings()::get);
  }

  /** By their names after "cipolla.". */
  private Map<String, String> settings() throws SQLException {
    Map<String, String> settings = new HashMap<>();
    for (String name :
        "keystore keystorePassword keyProvider principal principalPassword".split(" ")) {
      String value = setting(name);
      if (value != null) {
        settings.put(name, value);
      }
    }
    if (keystore != null) {
      settings.put("keystore", keystore.toString());
      settings.remove("keyProvider");
      settings.remove("principalPassword");
    }
    if (!settings.containsKey("keyProvider") && !settings.containsKey("principalPassword")) {
      if (settings.containsKey("keystore")) {
        char[] password = password("keystorePassword", "the keystore", false);
        settings.put("keystorePassword", new String(password));
      } else if (settings.containsKey("principal")) {
        char[] password = password("principalPassword", "the principal", false);
        settings.put("principalPassword", new String(password));
      }
    }
    return settings;
  }

  /** Opens a second keystore, whose password is in a setting or is asked for. */
  static KeySource keystore(Path file, String setting) throws SQLException {
    return KeySource.keystore(file, password(setting, file.toString(), false));
  }

  /** A password from a setting, or else from the terminal, where a new one is typed twice. */
  static char[] password(String setting, String owner, boolean isNew) throws SQLException {
    String given = setting(setting);
    if (given != null) {
      return given.toCharArray();
    }
    Console console = System.console();
    char[] typed = console == null ? null : console.readPassword("Password for %s: ", owner);
    if (console == null || typed == null || typed.length == 0) {
      throw Errors.setup("There is no password for " + owner, "Set " + variable(setting) + ".");
    }
    if (isNew && !Arrays.equals(typed, console.readPassword("The same again: "))) {
      throw Errors.setup("The two passwords differ", "Try again.");
    }
    return typed;
  }

  private static @Nullable String setting(String name) {
    String value = System.getProperty("cipolla." + name, System.getenv(variable(name)));
    return value == null || value.isEmpty() ? null : value;
  }

  private static String variable(String setting) {
    return "CIPOLLA_" + setting.replaceAll("[A-Z]", "_$0").toUpperCase(Locale.ROOT);
  }
}
