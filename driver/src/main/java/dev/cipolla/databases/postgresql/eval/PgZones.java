package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.error.Errors;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The server's names for time zones. */
public final class PgZones {
  /** POSIX counts hours west of Greenwich. */
  private static final Pattern POSIX =
      Pattern.compile("(?i)(?:<[^>]*>|GMT|UTC)?([-+]?)(\\d\\d?)(?::(\\d\\d))?");

  private static final Map<String, String> REGIONS =
      ZoneId.getAvailableZoneIds().stream()
          .filter(id -> id.contains("/"))
          .collect(Collectors.toMap(id -> id.toLowerCase(Locale.ROOT), id -> id));

  private PgZones() {}

  /** Refuses abbreviations, which mean what the server's settings say. */
  public static ZoneId named(String name) throws SQLException {
    String lower = name.toLowerCase(Locale.ROOT);
    String region = REGIONS.get(lower);
    if (region != null) {
      return ZoneId.of(region);
    } else if (Set.of("utc", "gmt", "z", "zulu", "uct", "universal").contains(lower)) {
      return ZoneOffset.UTC;
    }
    Matcher posix = POSIX.matcher(name);
    int minutes =
        !posix.matches()
            ? Integer.MAX_VALUE
            : Integer.parseInt(posix.group(2)) * 60
                + (posix.group(3) == null ? 0 : Integer.parseInt(posix.group(3)));
    if (minutes > 18 * 60) {
      throw Errors.refusal(
          "to compute with a time zone whose rules it does not know",
          "Name a region such as Europe/Rome, or UTC.");
    }
    return ZoneOffset.ofTotalSeconds((posix.group(1).equals("-") ? 60 : -60) * minutes);
  }
}
