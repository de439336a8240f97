package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times in ISO's order, which means the same under every DateStyle. */
final class DateReader {
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)(?:(?<year>\\d{4,6})(?<mark>[-/])(?<month>\\d\\d?)\\k<mark>(?<day>\\d\\d?)|(?<packed>\\d{8}))?"
              + "(?:(?:^|\\s+|(?<=\\d)T)(?<hour>\\d\\d?):(?<minute>\\d\\d?)(?::(?<second>\\d\\d?)(?<fraction>\\.\\d{1,20})?)?)?"
              + "(?:\\s*(?<zone>Z|UTC|GMT|[-+]\\d\\d?(?::\\d\\d(?::\\d\\d)?)?|[-+]\\d{4})|\\s+(?<region>[a-z]+/[a-z_/]+))?(?<bc>\\s+BC)?");
  private static final Pattern WORDS =
      Pattern.compile("(?is).*(\\d|now|today|tomorrow|yesterday|allballs).*");

  private DateReader() {}

  static Object read(String given, SqlType type, Context.Loader<ZoneId> session)
      throws SQLException {
    String text = given.trim();
    boolean clock = type.kind() == Kind.TIME;
    if (!clock && (text.equalsIgnoreCase("infinity") || text.equalsIgnoreCase("-infinity"))) {
      return Moments.infinite(type, !text.startsWith("-"));
    }
    Matcher form =
        FORM.matcher(!clock && text.equalsIgnoreCase("epoch") ? "1970-01-01 00:00Z" : text);
    if (!form.matches()
        || (clock
            ? form.group("hour") == null
            : form.group("year") == null && form.group("packed") == null)) {
      throw WORDS.matcher(text).matches()
          ? Unknown.value("a date or time in another form than 2024-01-31 23:59:59+01")
          : PgErrors.invalid(type);
    }
    try {
      Duration time = time(form);
      ZoneId zone = zone(form);
      if (clock) {
        return time;
      }
      LocalDateTime moment = day(form).atStartOfDay().plus(time);
      return switch (type.kind()) {
        case DATE -> day(form);
        case DATETIME -> moment;
        default -> Moments.instant(moment, zone != null ? zone : session.load());
      };
    } catch (DateTimeException showsValue) {
      throw outOfRange();
    }
  }

  static SQLException outOfRange() {
    return PgErrors.of("22008", "date/time field value out of range");
  }

  private static int field(Matcher form, String name) {
    return form.group(name) == null ? 0 : Integer.parseInt(form.group(name));
  }

  private static LocalDate day(Matcher form) throws SQLException {
    int packed = field(form, "packed");
    int year = field(form, "year") + packed / 10_000;
    if (year == 0) {
      throw outOfRange();
    }
    return LocalDate.of(
        form.group("bc") == null ? year : 1 - year,
        field(form, "month") + packed / 100 % 100,
        field(form, "day") + packed % 100);
  }

  private static Duration time(Matcher form) throws SQLException {
    long micros =
        form.group("fraction") == null
            ? 0
            : (long) Math.rint(Double.parseDouble(form.group("fraction")) * Interval.SECOND);
    Duration time =
        Duration.ofSeconds(
            field(form, "hour") * 3600L + field(form, "minute") * 60L + field(form, "second"),
            micros * 1000);
    if (field(form, "minute") > 59
        || field(form, "second") > 60
        || time.compareTo(Duration.ofDays(1)) > 0) {
      throw outOfRange();
    }
    return time;
  }

  private static @Nullable ZoneId zone(Matcher form) throws SQLException {
    String zone = form.group("zone");
    if (zone == null) {
      return form.group("region") == null ? null : PgZones.named(form.group("region"));
    } else if (Character.isLetter(zone.charAt(0))) {
      return ZoneOffset.UTC;
    }
    String full =
        zone.length() == 2 || zone.charAt(2) == ':'
            ? zone.charAt(0) + "0" + zone.substring(1)
            : zone;
    if (Integer.parseInt(full, 1, 3, 10) > 15) {
      throw PgErrors.of("22009", "time zone displacement out of range");
    }
    return ZoneOffset.of(full);
  }
}
