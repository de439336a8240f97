package dev.cipolla.keys;

import dev.cipolla.error.Errors;
import dev.cipolla.policy.TextFile;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a master key. It never holds a secret, since people log and share it: a secret comes
 * from a setting, or from a file that a parameter names.
 *
 * @param path what stands between the colon and the parameters, still percent-encoded
 */
public record KeyUri(String scheme, String path, Map<String, String> parameters) {
  static final String FILE = "file";
  private static final int MAX_LENGTH = 2048;
  private static final int MAX_SECRET_BYTES = 1 << 16;

  /** One letter before a colon is a drive. */
  private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][a-zA-Z0-9+-]+):(.*)");

  private static final Pattern SECRET =
      Pattern.compile("(?i)pin-value=|[?&;](pin|pwd|\\w*password|\\w*secret\\w*)=|[?&]\\w*token=");

  /** Text without a scheme is the path of a keystore, and is taken as it is. */
  public static KeyUri parse(String text) throws SQLException {
    String uri = text.strip();
    if (uri.length() > MAX_LENGTH || uri.chars().anyMatch(Character::isISOControl)) {
      throw Errors.setup(
          "The master key's URI is too long, or has a line break or another control character",
          "Write it on one line.");
    }
    Matcher parts = SCHEME.matcher(uri);
    if (!parts.matches()) {
      return ofFile(uri);
    }
    String scheme = parts.group(1).toLowerCase(Locale.ROOT);
    if (SECRET.matcher(uri).find()
        || (!scheme.equals(FILE) && parts.group(2).matches("//[^?]*@.*"))) {
      throw Errors.setup(
          "The master key's URI holds a password, PIN or token, and URIs get logged",
          "Take it out, change it, and give it as docs/keys.md says.");
    }
    String[] halves = parts.group(2).split("\\?", 2);
    return new KeyUri(scheme, halves[0], pairs(halves.length > 1 ? halves[1] : "", "&"));
  }

  static KeyUri ofFile(String file) {
    return new KeyUri(FILE, "//" + file.replace("%", "%25"), Map.of());
  }

  static Map<String, String> pairs(String text, String separator) throws SQLException {
    Map<String, String> pairs = new TreeMap<>();
    for (String pair : text.split(separator)) {
      String[] sides = pair.split("=", 2);
      if (!pair.isEmpty()
          && (sides.length < 2
              || pairs.put(sides[0].toLowerCase(Locale.ROOT), decode(sides[1])) != null)) {
        throw Errors.setup(
            "The master key's URI has a parameter twice, or one without a value",
            "Write each once, as name=value.");
      }
    }
    return pairs;
  }

  static String decode(String text) throws SQLException {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      throw Errors.setup("The master key's URI has a bad % escape", "Write a percent sign as %25.");
    }
  }

  /** Takes a path alone, or with {@code file:} or {@code file://} before it. */
  static Path file(String name) throws SQLException {
    try {
      return Path.of(name.replaceFirst("^file:(//)?(/(?=[a-zA-Z]:))?", ""));
    } catch (InvalidPathException e) {
      throw Errors.setup("A path in the key's settings is not valid", "Check it.");
    }
  }

  /** Refuses every other parameter, so that a misspelt one is not passed over. */
  public void allow(String... names) throws SQLException {
    for (String name : parameters.keySet()) {
      if (!List.of(names).contains(name)) {
        throw Errors.setup(
            "A URI with " + scheme + ": has no parameter " + name.replaceFirst("[^\\w-].*", "..."),
            names.length == 0 ? "Leave it out." : "It takes " + String.join(", ", names) + ".");
      }
    }
  }

  /** Whether nobody on the network can read what is sent there. */
  public static boolean isPrivate(URI address) {
    return "https".equals(address.getScheme())
        || ("http".equals(address.getScheme())
            && String.valueOf(address.getHost()).matches("localhost|127(\\.\\d+){3}|\\[::1]"));
  }

  /** The first line of a file, as secret stores mount them. */
  static String secretIn(Path file, String role) throws SQLException {
    String secret = TextFile.read(file, role, MAX_SECRET_BYTES).lines().findFirst().orElse("");
    if (secret.isEmpty()) {
      throw Errors.setup("The " + role + " " + file + " is empty", "Put it on the first line.");
    }
    return secret;
  }

  /** Without the parameters, which may differ from one machine to the next. */
  @Override
  public String toString() {
    return scheme + ":" + path;
  }
}
