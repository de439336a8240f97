package dev.cipolla.cli;

import dev.cipolla.error.Errors;
import dev.cipolla.keys.KeySettings;
import dev.cipolla.keys.KeySource;
import java.io.Console;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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

  @Option(
      names = "--master-key",
      paramLabel = "URI",
      description = "The master key, in a keystore or a key service (default: CIPOLLA_MASTER_KEY).")
  @Nullable String masterKey;

  KeySource source() throws SQLException {
    if (keystore != null && masterKey != null) {
      throw Errors.setup("--keystore and --master-key both name a key", "Give one.");
    }
    Map<String, String> overrides = new HashMap<>();
    if (keystore != null || masterKey != null) {
      overrides.putAll(Map.of("keyProvider", "", "principalPassword", ""));
      overrides.put("masterKey", Objects.requireNonNullElse(masterKey, ""));
      overrides.put("keystore", Objects.toString(keystore, ""));
    }
    return KeySource.fromSettings(new Asking(overrides, "keystorePassword"));
  }

  /** Opens a second key. If that is a keystore, {@code passwordSetting} has its password. */
  static KeySource other(String uri, String passwordSetting) throws SQLException {
    return KeySource.at(uri, new Asking(Map.of(), passwordSetting));
  }

  /** The process's settings, with the terminal for a secret that they lack. */
  private record Asking(Map<String, String> overrides, String passwordSetting)
      implements KeySettings {
    @Override
    public @Nullable String get(String name) {
      String override = overrides.get(name);
      return override == null ? setting(name) : override.isEmpty() ? null : override;
    }

    @Override
    public String secret(String name, String what) throws SQLException {
      return KeyOptions.secret(
          name.equals("keystorePassword") ? passwordSetting : name, what, false);
    }
  }

  /** A secret from a setting, or else from the terminal, where a new one is typed twice. */
  static String secret(String setting, String what, boolean isNew) throws SQLException {
    return given(setting, what, isNew)
        .orElseThrow(
            () ->
                Errors.setup(
                    "The " + what + " is not set", "Set " + KeySettings.variable(setting) + "."));
  }

  /** Nothing if there is no terminal, or nothing is typed. */
  static Optional<String> given(String setting, String what, boolean isNew) throws SQLException {
    String given = setting(setting);
    Console console = System.console();
    if (given != null || console == null) {
      return Optional.ofNullable(given);
    }
    char[] typed = console.readPassword("Type the %s: ", what);
    if (typed == null || typed.length == 0) {
      return Optional.empty();
    } else if (isNew && !Arrays.equals(typed, console.readPassword("The same again: "))) {
      throw Errors.setup("The two passwords differ", "Try again.");
    }
    return Optional.of(new String(typed));
  }

  private static @Nullable String setting(String name) {
    String value = System.getProperty("cipolla." + name, System.getenv(KeySettings.variable(name)));
    return value == null || value.isEmpty() ? null : value;
  }
}
