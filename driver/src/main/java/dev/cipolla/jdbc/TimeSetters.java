package dev.cipolla.jdbc;

import dev.cipolla.value.Text;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Calendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Turns dates and times of any class into a LocalDate, LocalDateTime or Duration, in the zones that
 * the wrapped driver would use.
 */
final class TimeSetters {
  private final DriverOptions options;

  TimeSetters(DriverOptions options) {
    this.options = options;
  }

  static boolean takes(Object value) {
    return value instanceof java.util.Date
        || value instanceof LocalDate
        || value instanceof LocalDateTime
        || value instanceof LocalTime
        || value instanceof Duration
        || value instanceof Calendar
        || value instanceof Instant
        || value instanceof OffsetDateTime
        || value instanceof ZonedDateTime
        || value instanceof OffsetTime;
  }

  /** As the SQL type that belongs to the value's class. */
  Object natural(Object value, @Nullable Calendar calendar) throws SQLException {
    if (value instanceof LocalDate || value instanceof Duration) {
      return value instanceof Duration time ? precise(time) : value;
    } else if (value instanceof Date && options.has(Habit.DATES_HAVE_TIME)) {

      LocalDateTime moment = local(value, calendar, options.localZone).withNano(0);
      return moment.toLocalTime().equals(LocalTime.MIDNIGHT) ? moment.toLocalDate() : moment;
    } else if (value instanceof Date) {
      return local(value, calendar, options.localZone).toLocalDate();
    } else if (value instanceof Time || value instanceof LocalTime || value instanceof OffsetTime) {
      Duration time = timeOfDay(local(value, calendar, options.localZone));
      return value instanceof Time && !options.sendsTimeFractions ? time.withNanos(0) : time;
    }
    return local(
        value,
        calendar,
        value instanceof Calendar given && !options.has(Habit.IGNORES_CALENDAR_ZONE)
            ? given.getTimeZone()
            : options.instantZone);
  }

  /** As DATE, TIME or TIMESTAMP of {@link Types}; null if the value has no such part. */
  @Nullable Object as(int jdbcType, Object given) throws SQLException {
    Object value = given instanceof String text ? TimeText.parse(text) : given;
    if (value == null || !takes(value)) {
      return null;
    }
    boolean timeOnly =
        value instanceof Duration || value instanceof LocalTime || value instanceof OffsetTime;
    if (jdbcType == Types.TIME) {
      if (timeOnly || value instanceof Time) {
        return natural(value, null);
      }
      return value instanceof LocalDate || value instanceof Date
          ? null
          : timeOfDay(local(value, null, options.localZone));
    } else if (timeOnly) {
      return null;
    } else if (jdbcType == Types.TIMESTAMP
        && given instanceof String
        && value instanceof LocalDateTime moment
        && options.serverPrepares
        && options.writesFractions != options.sendsFractions) {
      return moment.truncatedTo(ChronoUnit.MICROS);
    }
    return jdbcType == Types.DATE
        ? local(value, null, options.localZone).toLocalDate()
        : local(value, null, value instanceof Time ? options.localZone : options.instantZone);
  }

  /** As a string type: values with an offset keep it. */
  String text(Object value) throws SQLException {
    if (value instanceof OffsetDateTime placed) {
      return text(placed.toLocalDateTime()) + placed.getOffset();
    } else if (value instanceof ZonedDateTime placed) {
      return text(placed.toOffsetDateTime());
    } else if (value instanceof Instant instant) {
      return text(instant.atOffset(ZoneOffset.UTC));
    } else if (value instanceof OffsetTime placed) {
      return text(placed.toLocalTime()) + placed.getOffset();
    }
    if (options.writesFractions && (value instanceof LocalDateTime || value instanceof LocalTime)) {
      return TimeText.shortest(
          value instanceof LocalTime time ? Duration.ofNanos(time.toNanoOfDay()) : value);
    }
    boolean instant =
        value instanceof Calendar
            || (value instanceof java.util.Date
                && !(value instanceof Date || value instanceof Time));
    return literal(value, instant ? local(value, null, options.localZone) : natural(value, null));
  }

  /** The text for {@code converted}. A fraction has three digits if it came from a Time. */
  static String literal(Object given, Object converted) {
    return given instanceof Time && converted instanceof Duration time && time.getNano() != 0
        ? Text.time(time, 3)
        : TimeText.shortest(converted);
  }

  private LocalDateTime local(Object value, @Nullable Calendar calendar, TimeZone zone)
      throws SQLException {
    try {
      if (value instanceof java.util.Date date) {
        return precise(Instants.local(date, calendar, zone));
      } else if (value instanceof Calendar given) {
        return precise(LocalDateTime.ofInstant(given.toInstant(), zone.toZoneId()));
      } else if (value instanceof LocalDateTime moment) {
        return precise(moment);
      } else if (value instanceof LocalDate day) {
        return day.atStartOfDay();
      } else if (value instanceof LocalTime time) {
        return precise(time.atDate(LocalDate.EPOCH));
      } else if (value instanceof OffsetTime placed) {
        ZoneOffset offset = ZoneOffset.ofTotalSeconds(zone.getRawOffset() / 1000);
        return precise(placed.withOffsetSameInstant(offset).toLocalTime().atDate(LocalDate.EPOCH));
      }
      return precise(LocalDateTime.ofInstant(Instant.from((Temporal) value), zone.toZoneId()));
    } catch (DateTimeException showsValue) {
      throw Misuse.argument("A parameter of " + value.getClass() + " is not a date that SQL has.");
    }
  }

  private static Duration timeOfDay(LocalDateTime moment) {
    return Duration.ofNanos(moment.toLocalTime().toNanoOfDay());
  }

  private LocalDateTime precise(LocalDateTime moment) {
    return moment.plusNanos(rounding()).truncatedTo(unit());
  }

  private Duration precise(Duration time) {
    return time.plusNanos(time.isNegative() ? -rounding() : rounding()).truncatedTo(unit());
  }

  private int rounding() {
    return options.roundsFractions && options.sendsFractions ? 500 : 0;
  }

  private ChronoUnit unit() {
    return !options.sendsFractions
        ? ChronoUnit.SECONDS
        : options.has(Habit.MICROSECONDS) ? ChronoUnit.MICROS : ChronoUnit.NANOS;
  }
}
