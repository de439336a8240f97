package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.common.Fractions;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * Moves between dates, timestamps and instants. As in pgjdbc, infinity is the MAX or MIN of its
 * class.
 */
public final class Moments {
  private static final int LAST_YEAR = 9999;

  private Moments() {}

  /** 1 for infinity, -1 for its opposite, and 0 for any other value. */
  static int infinity(Object value) {
    if (LocalDate.MAX.equals(value)
        || LocalDateTime.MAX.equals(value)
        || OffsetDateTime.MAX.equals(value)) {
      return 1;
    }
    return LocalDate.MIN.equals(value)
            || LocalDateTime.MIN.equals(value)
            || OffsetDateTime.MIN.equals(value)
        ? -1
        : 0;
  }

  static Object infinite(SqlType type, boolean future) {
    return switch (type.kind()) {
      case DATE -> future ? LocalDate.MAX : LocalDate.MIN;
      case DATETIME -> future ? LocalDateTime.MAX : LocalDateTime.MIN;
      default -> future ? OffsetDateTime.MAX : OffsetDateTime.MIN;
    };
  }

  /** A time that the clocks show twice is the later one, as on the server. */
  static OffsetDateTime instant(LocalDateTime local, ZoneId zone) {
    return local
        .atZone(zone)
        .withLaterOffsetAtOverlap()
        .toOffsetDateTime()
        .withOffsetSameInstant(ZoneOffset.UTC);
  }

  /** What the session's clock shows. It refuses a value that the driver does not compute with. */
  static LocalDateTime local(Object value, Context context) throws SQLException {
    if (usual(value) instanceof OffsetDateTime instant) {
      return instant.atZoneSameInstant(context.zone()).toLocalDateTime();
    }
    return value instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) value;
  }

  static Object from(LocalDateTime local, SqlType type, Context context) throws SQLException {
    usual(local);
    return switch (type.kind()) {
      case DATE -> local.toLocalDate();
      case TIME -> Duration.ofNanos(local.toLocalTime().toNanoOfDay());
      case DATETIME -> local;
      default -> instant(local, context.zone());
    };
  }

  /** The date or time itself, if it lies in the years 1 to 9999. */
  static Object usual(Object value) throws SQLException {
    if (!isUsual(value)) {
      throw Unknown.value("an infinite date, or one outside the years 1 to 9999");
    }
    return value;
  }

  static boolean isUsual(Object value) {
    int year =
        value instanceof LocalDate day
            ? day.getYear()
            : value instanceof LocalDateTime moment
                ? moment.getYear()
                : ((OffsetDateTime) value).getYear();
    return year >= 1 && year <= LAST_YEAR;
  }

  /** The server counts from 2000, and rounds a half away from then. */
  static Object round(Object value, int scale) {
    if (scale >= PgTypes.MICROS || infinity(value) != 0) {
      return value;
    } else if (value instanceof Duration time) {
      return Fractions.round(time, scale);
    } else if (value instanceof OffsetDateTime instant) {
      return ((LocalDateTime) round(instant.toLocalDateTime(), scale)).atOffset(ZoneOffset.UTC);
    }
    LocalDateTime moment = (LocalDateTime) value;
    return Fractions.round(moment.getYear() < 2000 ? moment.minusNanos(1) : moment, scale);
  }
}
