package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Fractions;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** Conversions from and to dates and times. */
final class Temporals {
  static final Duration LONGEST = Duration.ofHours(839).minusSeconds(1);
  static final Cast AT_MIDNIGHT =
      (value, context) -> value instanceof LocalDate date ? date.atStartOfDay() : value;

  /** Puts a TIME on a day, for a result that is the same on every day. The server takes today. */
  static final Cast.Reader ON_ANY_DAY =
      type -> (value, context) -> LocalDate.of(2000, 6, 15).atStartOfDay().plus((Duration) value);

  private Temporals() {}

  static Cast moment(SqlType type) throws SQLException {
    if (Family.of(type) == Family.MOMENT) {
      return (value, context) ->
          PartialDate.ZERO.equals(value)
              ? null
              : value instanceof PartialDate date
                  ? ZeroDates.asWhole(date, context)
                  : AT_MIDNIGHT.apply(value, context);
    }
    return momentText(type).then((value, context) -> moment((MomentText) value, context));
  }

  static @Nullable LocalDateTime moment(MomentText text, Context context) throws SQLException {
    LocalDateTime moment = text.local(context);
    if (text.partial() != null) {
      return ZeroDates.asWhole(text.partial(), context);
    } else if (moment == null) {
      return Warnings.badMoment(context);
    } else if (!text.clean()) {
      Warnings.truncated("datetime", context);
    }
    return inRange(Fractions.round(moment, Types.MICROS), context);
  }

  /**
   * Parses text or a number. A TIME is refused, because the server would put it on today's date.
   */
  static Cast momentText(SqlType type) throws SQLException {
    if (type.kind() == Kind.TIME || type.kind() == Kind.YEAR || MariaDbJson.isExtracted(type)) {
      throw Unknown.operands();
    } else if (type.kind() == Kind.JSON) {
      return JsonValues.temporalText(false).then(momentText(JsonValues.TEXT));
    }
    return Family.of(type).isNumber()
        ? Read.EXACT.from(type).then((value, context) -> MomentText.of((BigDecimal) value))
        : Read.STRING.from(type).then((value, context) -> MomentText.of((String) value));
  }

  static Cast time(SqlType type) throws SQLException {
    if (type.kind() == Kind.TIME) {
      return Cast.SAME;
    }
    return timeText(type)
        .then(
            (value, context) -> {
              TimeText text = (TimeText) value;
              if (!text.clean()) {
                Warnings.truncated("time", context);
              }
              return text.value() == null
                  ? null
                  : clamp(Fractions.round(text.value(), Types.MICROS), context);
            });
  }

  static Cast timeText(SqlType type) throws SQLException {
    return switch (Family.of(type)) {
      case TIME -> (value, context) -> new TimeText((Duration) value, true, 0);
      case MOMENT -> (value, context) -> new TimeText(timeOf(value), true, 0);
      case INTEGER, DECIMAL, REAL ->
          Read.EXACT.from(type).then((value, context) -> TimeText.of((BigDecimal) value));
      case OTHER -> {
        if (type.kind() != Kind.JSON || MariaDbJson.isExtracted(type)) {
          throw Unknown.operands();
        }
        yield JsonValues.temporalText(true).then(timeText(JsonValues.TEXT));
      }
      default -> Read.STRING.from(type).then((value, context) -> TimeText.of((String) value));
    };
  }

  static Duration timeOf(Object date) {
    return Duration.ofNanos(ZeroDates.fields(date).time().toNanoOfDay());
  }

  static Duration clamp(Duration time, Context context) throws SQLException {
    if (time.abs().compareTo(LONGEST) <= 0) {
      return time;
    }
    Warnings.truncated("time", context);
    return time.isNegative() ? LONGEST.negated() : LONGEST;
  }

  static @Nullable LocalDateTime inRange(LocalDateTime moment, Context context)
      throws SQLException {
    if (moment.getYear() == 0) {
      throw Unknown.value("a date in the year 0");
    }
    return moment.getYear() < 0 || moment.getYear() > 9999 ? overflow(context) : moment;
  }

  static @Nullable LocalDateTime overflow(Context context) throws SQLException {
    return Warnings.nothing(
        Fault.error("22001", 1441, "Datetime function: datetime field overflow"), context);
  }

  static Object round(Object value, int scale) throws SQLException {
    if (value instanceof PartialDate date) {
      return ZeroDates.fit(date, scale);
    }
    if (value instanceof LocalDateTime moment) {
      return Fractions.round(moment, scale);
    }
    return value instanceof Duration time ? Fractions.round(time, scale) : value;
  }

  /** YYYYMMDD, HHMMSS or both: a {@code Long}, or a {@code BigDecimal} if the type has decimals. */
  static Object number(Object value, SqlType type) {
    if (type.kind() == Kind.DATE) {
      return digits(value);
    }
    Duration time = value instanceof Duration span ? span : timeOf(value);
    Duration size = time.abs();
    long digits = size.toHours() * 10_000 + size.toMinutesPart() * 100L + size.toSecondsPart();
    digits += value instanceof Duration ? 0 : digits(value) * 1_000_000;
    if (type.scale() == 0) {
      return time.isNegative() ? -digits : digits;
    }
    BigDecimal number = BigDecimal.valueOf(digits).add(BigDecimal.valueOf(size.getNano(), 9));
    return (time.isNegative() ? number.negate() : number)
        .setScale(size.getNano() == 0 ? 0 : Types.MICROS, RoundingMode.DOWN);
  }

  private static long digits(Object date) {
    PartialDate fields = ZeroDates.fields(date);
    return fields.year() * 10_000L + fields.month() * 100L + fields.day();
  }
}
