package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Unknown;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CONVERT_TZ. */
final class ZoneConversion {
  private static final Pattern OFFSET = Pattern.compile("[+-](0?\\d|1[0-2]):[0-5]\\d|\\+13:00");
  private static final Pattern NAME =
      Pattern.compile("UTC|GMT|Etc/(UTC|GMT)|[A-Z][a-z]+/[A-Za-z_/-]+");
  private static final Set<String> KNOWN = ZoneId.getAvailableZoneIds();

  /** The server's tables have no changes of the clocks past this year. */
  private static final int LAST_YEAR = 2037;

  private ZoneConversion() {}

  static @Nullable Object convert(Arguments arguments, long lastSecond, MySqlRules rules)
      throws SQLException {
    ZoneId from = zone(arguments.text(1), arguments.context(), rules);
    ZoneId to = zone(arguments.text(2), arguments.context(), rules);
    if (from == null || to == null) {
      return null;
    }
    LocalDateTime moment = arguments.moment(0);
    Instant instant = DateFunctions.instant(moment, from);
    if (instant.getEpochSecond() < 1 || instant.getEpochSecond() > lastSecond) {
      return moment;
    } else if (moment.getYear() > LAST_YEAR
        && !(from.getRules().isFixedOffset() && to.getRules().isFixedOffset())) {
      throw Unknown.value("a named time zone after the year " + LAST_YEAR);
    }
    return LocalDateTime.ofInstant(instant, to);
  }

  /** Null for a name that a server without time zone tables does not know. */
  private static @Nullable ZoneId zone(String text, Context context, MySqlRules rules)
      throws SQLException {
    if (text.equalsIgnoreCase("SYSTEM") && rules.variable("time_zone").equals("SYSTEM")) {
      return context.zone();
    } else if (OFFSET.matcher(text).matches()
        || (text.matches("\\+(13:[0-5]\\d|14:00)") && !rules.isMariaDb())) {
      return ZoneOffset.of(text.replaceFirst("^(.)(\\d:)", "$10$2"));
    } else if (NAME.matcher(text).matches() && KNOWN.contains(text)) {
      return rules.variable("time zone tables").equals("1") ? ZoneId.of(text) : null;
    }
    throw Unknown.value("a time zone that is neither an offset nor a name such as Europe/Rome");
  }
}
