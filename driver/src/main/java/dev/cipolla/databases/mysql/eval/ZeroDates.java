package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Fractions;
import dev.cipolla.eval.common.Order;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/**
 * Dates with a zero month or day. They compare by their fields, and the functions that only read
 * fields take them. To the others the zero date is NULL, and the rest are refused.
 */
final class ZeroDates {
  /** Of any mix of {@code LocalDate}, {@code LocalDateTime} and {@link PartialDate}. */
  static final Order ORDER =
      new Order.Of((a, b) -> Long.compare(packed(a), packed(b)), ZeroDates::packed);

  /** As {@link Read#MOMENT}, for a function that computes with the zero date in its own way. */
  static final Cast.Reader REFUSING =
      type -> {
        boolean moment = Family.of(type) == Family.MOMENT;
        return (moment ? Temporals.AT_MIDNIGHT : Temporals.momentText(type))
            .then(
                (value, context) -> {
                  if (moment
                      ? value instanceof PartialDate
                      : ((MomentText) value).partial() != null) {
                    throw Unknown.zeroDate();
                  }
                  return moment ? value : Temporals.moment((MomentText) value, context);
                });
      };

  /** As {@link Read#MOMENT}, for a function that warns of a column's zero date. */
  static final Cast.Reader WARNING =
      type -> {
        Cast warn =
            (value, context) ->
                PartialDate.ZERO.equals(value) ? Warnings.badMoment(context) : value;
        return warn.then(Read.MOMENT.from(type));
      };

  private static final int MICROS_BITS = 37;

  private ZeroDates() {}

  private static long packed(Object date) {
    PartialDate fields = fields(date);
    long days = (fields.year() * 13L + fields.month()) * 32 + fields.day();
    return (days << MICROS_BITS) + fields.time().toNanoOfDay() / 1000;
  }

  /** The fields of any date, for the moment that they are read. */
  static PartialDate fields(Object date) {
    if (date instanceof LocalDate day) {
      return new PartialDate(
          day.getYear(), day.getMonthValue(), day.getDayOfMonth(), LocalTime.MIDNIGHT);
    }
    return date instanceof LocalDateTime moment
        ? new PartialDate(
            moment.getYear(), moment.getMonthValue(), moment.getDayOfMonth(), moment.toLocalTime())
        : (PartialDate) date;
  }

  /** Whether the session's mode takes the date. */
  static boolean isAllowed(PartialDate date, MySqlRules rules) {
    return !rules.mode(date.isZero() ? "NO_ZERO_DATE" : "NO_ZERO_IN_DATE");
  }

  /** What a function that needs a whole date makes of it. */
  static @Nullable LocalDateTime asWhole(PartialDate date, Context context) throws SQLException {
    if (!date.isZero() || context.strict()) {
      // In a strict write some functions fail, and others give NULL.
      throw Unknown.zeroDate();
    }
    return null;
  }

  /** Reads a {@code LocalDateTime} or a {@link PartialDate}. */
  static Cast.Reader reader(MySqlRules rules) {
    return type -> {
      if (Family.of(type) == Family.MOMENT) {
        return type.kind() == Kind.DATE ? Temporals.AT_MIDNIGHT : Cast.SAME;
      }
      return Temporals.momentText(type)
          .then(
              (value, context) -> {
                PartialDate date = ((MomentText) value).partial();
                if (date != null && !isAllowed(date, rules)) {
                  if (!date.isZero() || rules.isMariaDb() || Family.of(type).isNumber()) {
                    throw Unknown.zeroDate();
                  }
                  return Warnings.badMoment(context);
                }
                return date != null ? date : Temporals.moment((MomentText) value, context);
              });
    };
  }

  /** As {@link #reader} for CAST, which may apply the session's mode to a column's values too. */
  static Cast.Reader checkedReader(MySqlRules rules) {
    return type ->
        reader(rules)
            .from(type)
            .then(
                (value, context) -> {
                  if (value instanceof PartialDate date
                      && !isAllowed(date, rules)
                      && (rules.isMariaDb() || !date.isZero())) {
                    throw Unknown.zeroDate();
                  }
                  return type.kind() == Kind.TIMESTAMP
                          && value instanceof PartialDate date
                          && !isAllowed(date, rules)
                      ? asWhole(date, context)
                      : value;
                });
  }

  /** A temporary table makes the zero date of another that the mode forbids. */
  static Cast keptByTemporaryTable(MySqlRules rules) {
    return rules.isMariaDb() || !rules.mode("NO_ZERO_IN_DATE")
        ? Cast.SAME
        : (value, context) -> {
          if (value instanceof PartialDate date && !date.isZero()) {
            throw Unknown.zeroDate();
          }
          return value;
        };
  }

  /**
   * In a filter, MySQL takes a constant before the first TIMESTAMP to be before the zero date too.
   */
  static Cast folded(SqlType column, MySqlRules rules) {
    if (column.kind() != Kind.TIMESTAMP || rules.isMariaDb()) {
      return Cast.SAME;
    }
    return (value, context) ->
        !(value instanceof PartialDate)
                && fields(value).year() <= LocalDate.EPOCH.getYear()
                && ORDER.compare(
                        value,
                        LocalDateTime.ofInstant(TemporalAssignment.FIRST_TIMESTAMP, context.zone()))
                    < 0
            ? LocalDateTime.of(-1, 1, 1, 0, 0)
            : value;
  }

  /** Drops digits of seconds, and with a scale of -1 the time. */
  static PartialDate fit(PartialDate date, int scale) throws SQLException {
    if (date.time().getNano() % Fractions.unit(Math.max(0, scale)) != 0) {
      throw Unknown.value("a date with a zero month or day, and decimals of seconds to round");
    }
    return scale < 0 ? date.at(LocalTime.MIDNIGHT) : date;
  }
}
