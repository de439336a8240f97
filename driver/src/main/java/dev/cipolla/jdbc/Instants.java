package dev.cipolla.jdbc;

import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between wall-clock times and the milliseconds of {@link java.util.Date} as {@link
 * Calendar} does: with Julian dates before 1583, and its choices where the clocks change.
 */
public final class Instants {
  private static final long DAY = 86_400_000;
  private static final long GREGORIAN = LocalDate.of(1583, 1, 1).toEpochDay() * DAY;

  private Instants() {}

  /** Uses {@code zone} and {@code lenient} if there is no calendar. */
  public static long millis(
      LocalDateTime moment, @Nullable Calendar calendar, TimeZone zone, boolean lenient) {
    int millis = moment.getNano() / 1_000_000;
    long wall = moment.toEpochSecond(ZoneOffset.UTC) * 1000 + millis;
    if (wall >= GREGORIAN && isGregorian(calendar)) {
      TimeZone rules = calendar == null ? zone : calendar.getTimeZone();
      int offset = rules.getOffset(wall - DAY);
      if (offset == rules.getOffset(wall + DAY)) {
        return wall - offset;
      }
    }
    Calendar fields = copy(calendar, zone);
    fields.clear();
    fields.setLenient(calendar == null ? lenient : calendar.isLenient());
    fields.set(
        moment.getYear(),
        moment.getMonthValue() - 1,
        moment.getDayOfMonth(),
        moment.getHour(),
        moment.getMinute(),
        moment.getSecond());
    return fields.getTimeInMillis() + millis;
  }

  static LocalDateTime local(java.util.Date date, @Nullable Calendar calendar, TimeZone zone) {
    long millis = date.getTime();
    int nanos =
        date instanceof Timestamp stamp
            ? stamp.getNanos()
            : Math.floorMod(millis, 1000) * 1_000_000;
    if (millis >= GREGORIAN && isGregorian(calendar)) {
      long wall = millis + (calendar == null ? zone : calendar.getTimeZone()).getOffset(millis);
      return LocalDateTime.ofEpochSecond(Math.floorDiv(wall, 1000), nanos, ZoneOffset.UTC);
    }
    Calendar fields = copy(calendar, zone);
    fields.setTimeInMillis(millis);
    return LocalDateTime.of(
        fields.get(Calendar.YEAR),
        fields.get(Calendar.MONTH) + 1,
        fields.get(Calendar.DAY_OF_MONTH),
        fields.get(Calendar.HOUR_OF_DAY),
        fields.get(Calendar.MINUTE),
        fields.get(Calendar.SECOND),
        nanos);
  }

  private static boolean isGregorian(@Nullable Calendar calendar) {
    return calendar == null || calendar.getClass() == GregorianCalendar.class;
  }

  private static Calendar copy(@Nullable Calendar calendar, TimeZone zone) {
    return calendar == null ? new GregorianCalendar(zone, Locale.US) : (Calendar) calendar.clone();
  }
}
