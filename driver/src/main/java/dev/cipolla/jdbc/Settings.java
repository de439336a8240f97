package dev.cipolla.jdbc;

import dev.cipolla.error.Errors;
import dev.cipolla.exec.Limits;
import dev.cipolla.keys.KeySource;
import dev.cipolla.plan.ServerSums;
import dev.cipolla.policy.Policy;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The driver's settings, taken from the URL, connection properties, system properties or the
 * environment, in that order; and what is left of URL and properties for the wrapped driver.
 */
public final class Settings {
  public static final String URL_PREFIX = "jdbc:cipolla:";

  /** The word may also follow the database's, for tools that choose their SQL by a URL's start. */
  private static final Pattern OURS =
      Pattern.compile("(?i)^(jdbc:(?:\\w+:(?=cipolla://))??)cipolla:");

  /** A setting after "?" or "&", which is URL-encoded, or after ";", which is not. */
  private static final Pattern IN_URL =
      Pattern.compile("(?i)([?&])(cipolla\\.[^=&]*)=?([^&]*)|;(cipolla\\.[^=;]*)=?([^;]*)");

  private static final Pattern MISPLACED = Pattern.compile("(?i)\\bcipolla\\.\\w+\\s*=");

  private final Map<Setting, String> given = new EnumMap<>(Setting.class);
  private final Properties wrappedProperties = new Properties();
  private final String wrappedUrl;

  private Settings(String url, Properties properties) throws SQLException {
    for (String name : properties.stringPropertyNames()) {
      take(name, properties.getProperty(name));
    }
    // Frameworks also put numbers and paths into properties.
    for (Map.Entry<Object, Object> entry : properties.entrySet()) {
      take(entry.getKey().toString(), entry.getValue());
    }
    wrappedUrl = strip(OURS.matcher(url).replaceFirst("$1"));
  }

  /** Whether the URL is one for this driver. */
  public static boolean accepts(String url) {
    return OURS.matcher(url).lookingAt();
  }

  /** The URL may start with {@code jdbc:cipolla:}, or be the database's own. */
  public static Settings of(String url, Properties properties) throws SQLException {
    return new Settings(url, properties);
  }

  public static Settings of(Properties properties) throws SQLException {
    return new Settings("", properties);
  }

  /** An empty value counts as none, and so switches off a value from a later source. */
  public @Nullable String get(Setting setting) {
    String value = sources(setting).filter(Objects::nonNull).findFirst().orElse("");
    return value.isEmpty() ? null : value;
  }

  private Stream<@Nullable String> sources(Setting setting) {
    return Stream.of(
        given.get(setting), System.getProperty(setting.key()), System.getenv(setting.variable()));
  }

  /** Whether the master key is in a file, which can be opened on any thread. */
  boolean namesKeystore() {
    String uri = ofKey("masterKey");
    return uri != null
        ? uri.startsWith("file:")
        : get(Setting.KEY_PROVIDER) == null && get(Setting.KEYSTORE) != null;
  }

  /** A key that this connection names counts for more than the whole process's master key. */
  private @Nullable String ofKey(String name) {
    Setting setting = Setting.named(Setting.PREFIX + name).orElseThrow();
    boolean overruled =
        setting == Setting.MASTER_KEY
            && Stream.of(Setting.KEYSTORE, Setting.KEY_PROVIDER)
                .anyMatch(other -> get(other) != null && distance(other) < distance(setting));
    return overruled ? null : get(setting);
  }

  private long distance(Setting setting) {
    return sources(setting).takeWhile(Objects::isNull).count();
  }

  public KeySource keys() throws SQLException {
    return onlyRecords() ? KeySource.none() : KeySource.fromSettings(this::ofKey);
  }

  public @Nullable Policy policy() throws SQLException {
    String file = get(Setting.POLICY);
    try {
      return file != null ? PolicyFiles.read(Path.of(file)) : onlyRecords() ? Policy.EMPTY : null;
    } catch (InvalidPathException e) {
      throw Errors.setup(
          Setting.POLICY.key() + " is not a file name", "Give the path of the policy file.");
    }
  }

  /** A plain database can be recorded before there is a key or a policy. */
  private boolean onlyRecords() {
    return get(Setting.RECORD) != null
        && Stream.of(
                Setting.POLICY,
                Setting.MASTER_KEY,
                Setting.KEYSTORE,
                Setting.KEY_PROVIDER,
                Setting.PRINCIPAL)
            .allMatch(setting -> get(setting) == null);
  }

  Limits limits() throws SQLException {
    return new Limits(
        number(Setting.MAX_LOCAL_ROWS, Limits.DEFAULT.rows()),
        number(Setting.MAX_LOCAL_BYTES, Limits.DEFAULT.bytes()));
  }

  ServerSums serverSums() throws SQLException {
    return ServerSums.valueOf(
        word(Setting.SERVER_SUMS, "auto", "always", "never").toUpperCase(Locale.ROOT));
  }

  boolean refusesWholeTables() throws SQLException {
    return word(Setting.WHOLE_TABLES, "warn", "refuse").equals("refuse");
  }

  /** The first of the words is the default. */
  private String word(Setting setting, String... words) throws SQLException {
    String given =
        Objects.requireNonNullElse(get(setting), words[0]).strip().toLowerCase(Locale.ROOT);
    if (!List.of(words).contains(given)) {
      throw Errors.setup(
          setting.key() + " has a value that it does not know",
          "Use one of " + String.join(", ", words) + ".");
    }
    return given;
  }

  private long number(Setting setting, long otherwise) throws SQLException {
    String digits = get(setting);
    if (digits == null) {
      return otherwise;
    }
    if (!digits.strip().matches("[1-9]\\d{0,17}")) {
      throw Errors.setup(
          setting.key() + " is not a positive whole number",
          "Write it in digits alone, as in 1000000.");
    }
    return Long.parseLong(digits.strip());
  }

  String wrappedUrl() {
    return wrappedUrl;
  }

  Properties wrappedProperties() {
    return (Properties) wrappedProperties.clone();
  }

  private void take(String name, Object value) throws SQLException {
    if (!name.regionMatches(true, 0, Setting.PREFIX, 0, Setting.PREFIX.length())) {
      wrappedProperties.put(name, value);
      return;
    }
    Optional<Setting> setting = Setting.named(name);
    if (setting.isEmpty()) {
      // Where "=" was mistyped, a password may follow the name.
      throw Errors.setup(
          "There is no setting " + name.replaceFirst("(?is)(?<=password).+|[^\\w.].*", "..."),
          "Use one of "
              + Arrays.stream(Setting.values()).map(Setting::key).collect(Collectors.joining(", "))
              + ".");
    }
    given.put(
        setting.get(), value instanceof char[] secret ? new String(secret) : value.toString());
  }

  private String strip(String url) throws SQLException {
    StringBuilder rest = new StringBuilder();
    Matcher match = IN_URL.matcher(url);
    int queryStart = -1;
    while (match.find()) {
      match.appendReplacement(rest, "");
      requireNoSecret(match.group(match.group(1) == null ? 4 : 2));
      if (match.group(1) == null) {
        take(match.group(4), match.group(5));
      } else {
        take(match.group(2), decode(match.group(3)));
        queryStart = match.group(1).equals("?") ? rest.length() : queryStart;
      }
    }
    match.appendTail(rest);
    if (queryStart >= 0 && queryStart < rest.length()) {
      rest.setCharAt(queryStart, '?');
    }
    if (MISPLACED.matcher(rest).find()) {
      throw Errors.setup(
          "The URL has a Cipolla setting in the wrong place",
          "Put it among the options at the end, after '?', '&' or ';'.");
    }
    return rest.toString();
  }

  private static void requireNoSecret(String name) throws SQLException {
    Setting setting = Setting.named(name).orElse(null);
    if (setting == Setting.PKCS11_PIN || setting == Setting.VAULT_TOKEN) {
      throw Errors.setup(
          setting.key() + " is not taken from a URL, which pools and frameworks log",
          "Change that secret, and give it in "
              + setting.variable()
              + " or in the connection's properties.");
    }
  }

  private static String decode(String value) throws SQLException {
    try {
      return URLDecoder.decode(value, StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      throw Errors.setup(
          "A Cipolla setting in the URL has a bad % escape", "Write a percent sign as %25.");
    }
  }
}
