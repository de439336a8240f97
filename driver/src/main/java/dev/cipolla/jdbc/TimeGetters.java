package dev.cipolla.jdbc;

import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.Text;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Set;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Reads values as dates and times, in the zones that the wrapped driver would use. */
public class TimeGetters {
  private static final Duration DAY = Duration.ofDays(1);

  private static final Set<Class<?>> TIMES_OF_DAY =
      Set.of(Time.class, LocalTime.class, OffsetTime.class, Duration.class);

  private final DriverOptions options;

  public TimeGetters(DriverOptions options) {
    this.options = options;
  }

  /** Connector/J reads the year 0000 as 2000. */
  public static LocalDate newYear(long year) {
    return LocalDate.of(year == 0 ? 2000 : (int) year, 1, 1);
  }

  public @Nullable Date date(ResultColumn column, Object value, @Nullable Calendar calendar)
      throws SQLException {
    Object temporal = temporal(column, value, Date.class);
    LocalDate day = day(temporal);
    return day == null
        ? null
        : new Date(
            millis(
                column,
                day.atStartOfDay(),
                temporal instanceof Duration ? null : calendar,
                options.localZone));
  }

  public @Nullable Time time(ResultColumn column, Object value, @Nullable Calendar calendar)
      throws SQLException {
    LocalDateTime moment = local(Time.class, column, value);
    return moment == null
        ? null
        : new Time(millis(column, moment.with(LocalDate.EPOCH), calendar, options.localZone));
  }

  public @Nullable Timestamp timestamp(
      ResultColumn column, Object value, @Nullable Calendar calendar) throws SQLException {
    Object temporal = temporal(column, value, Timestamp.class);
    if (temporal == null) {
      return null;
    }
    LocalDateTime moment = moment(column, temporal, Timestamp.class);
    Timestamp stamp = new Timestamp(millis(column, moment, calendar, zone(temporal)));
    stamp.setNanos(moment.getNano());
    return stamp;
  }

  public @Nullable LocalDateTime local(Class<?> target, ResultColumn column, Object value)
      throws SQLException {
    Object temporal = temporal(column, value, target);
    return temporal == null ? null : moment(column, temporal, target);
  }

  /** Any class of dates or times that {@link ResultSet#getObject(int, Class)} takes. */
  @Nullable Object as(Class<?> type, ResultColumn column, Object value) throws SQLException {
    return switch (type.getName()) {
      case "java.sql.Date" -> date(column, value, null);
      case "java.sql.Time" -> time(column, value, null);
      case "java.sql.Timestamp" -> timestamp(column, value, null);
      case "java.util.Date" -> {
        Timestamp stamp = timestamp(column, value, null);
        yield stamp == null ? null : new java.util.Date(stamp.getTime());
      }
      case "java.time.LocalDate" -> day(temporal(column, value, type));
      case "java.time.LocalDateTime" -> local(type, column, value);
      case "java.time.Duration" -> {
        Object time = temporal(column, value, type);
        if (time == null || time instanceof Duration) {
          yield time;
        }
        throw Misuse.unconvertible(column, type);
      }
      case "java.time.LocalTime",
          "java.time.OffsetTime",
          "java.time.OffsetDateTime",
          "java.time.ZonedDateTime",
          "java.time.Instant",
          "java.util.Calendar" -> {
        Object temporal = temporal(column, value, type);
        yield temporal == null
            ? null
            : zoned(type, column, moment(column, temporal, type), zone(temporal));
      }
      default -> throw Misuse.invalid(column, type);
    };
  }

  private Object zoned(Class<?> type, ResultColumn column, LocalDateTime moment, TimeZone zone)
      throws SQLException {
    if (type == LocalTime.class) {
      return moment.toLocalTime();
    } else if (type == OffsetTime.class) {
      return moment
          .toLocalTime()
          .atOffset(ZoneOffset.ofTotalSeconds(options.localZone.getRawOffset() / 1000));
    } else if (type == Calendar.class) {
      Calendar calendar = new GregorianCalendar(zone, Locale.US);
      calendar.setTimeInMillis(millis(column, moment, null, zone));
      return calendar;
    }
    ZonedDateTime placed = moment.atZone(zone.toZoneId());
    return type == Instant.class
        ? placed.toInstant()
        : type == OffsetDateTime.class ? placed.toOffsetDateTime() : placed;
  }

  /** Connector/J rejects a time that the clocks skipped. */
  private long millis(
      ResultColumn column, LocalDateTime moment, @Nullable Calendar calendar, TimeZone zone)
      throws SQLException {
    try {
      return Instants.millis(moment, calendar, zone, !options.has(Habit.STRICT_CALENDARS));
    } catch (IllegalArgumentException showsValue) {
      throw Misuse.argument(
          "The value of column '"
              + column.label()
              + "' is a time that the time zone does not have.");
    }
  }

  private TimeZone zone(Object temporal) {
    return temporal instanceof LocalDateTime ? options.instantZone : options.localZone;
  }

  private static @Nullable LocalDate day(@Nullable Object temporal) {
    if (temporal instanceof LocalDateTime moment) {
      return moment.toLocalDate();
    }
    return temporal instanceof Duration ? LocalDate.EPOCH : (LocalDate) temporal;
  }

  private static LocalDateTime moment(ResultColumn column, Object temporal, Class<?> target)
      throws SQLException {
    if (temporal instanceof Duration time) {
      if (time.isNegative() || time.compareTo(DAY) >= 0) {
        throw Misuse.invalid(column, target);
      }
      return LocalDate.EPOCH.atStartOfDay().plus(time);
    }
    return temporal instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) temporal;
  }

  /** A LocalDate, LocalDateTime or Duration; or null for a zero date that is read as NULL. */
  private @Nullable Object temporal(ResultColumn column, Object value, Class<?> target)
      throws SQLException {
    if (value instanceof LocalDate || value instanceof LocalDateTime || value instanceof Duration) {
      return value;
    } else if (value instanceof Long year
        && column.type().kind() == Kind.YEAR
        && options.yearIsDate) {
      return newYear(year);
    } else if (value instanceof OffsetDateTime placed) {
      return placed.atZoneSameInstant(options.instantZone.toZoneId()).toLocalDateTime();
    } else if (!(value instanceof String
        || value instanceof byte[]
        || value instanceof PartialDate)) {
      throw Misuse.unconvertible(column, target);
    }
    String text = Text.of(value, column.type());
    if (text.matches("0000-00-00( 00:00:00(\\.0*)?)?")) {
      return switch (options.zeroDates()) {
        case "CONVERT_TO_NULL", "CONVERTTONULL" -> null;
        case "ROUND" -> LocalDate.of(1, 1, 1);
        default -> {
          if (!TIMES_OF_DAY.contains(target)) {
            throw Misuse.argument("Zero date value prohibited");
          }
          yield LocalDate.EPOCH;
        }
      };
    }
    Object parsed = TimeText.parse(text);
    if (parsed == null) {
      throw Misuse.unconvertible(column, target);
    }
    return parsed;
  }
}
