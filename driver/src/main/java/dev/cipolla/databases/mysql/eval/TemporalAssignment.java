package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.zone.ZoneOffsetTransition;

/** Stores into the date and time column types. */
final class TemporalAssignment {
  static final Instant FIRST_TIMESTAMP = Instant.ofEpochSecond(1);
  static final Instant LAST_TIMESTAMP = Instant.ofEpochSecond(Integer.MAX_VALUE, 999_999_000);

  private TemporalAssignment() {}

  static Cast time(SqlType from, Target target, MySqlRules rules) throws SQLException {
    Cast blankIsZero =
        (value, context) -> {
          if (value instanceof PartialDate date && date.day() != 0) {
            throw Unknown.zeroDate();
          }
          return value instanceof String text && text.isBlank() ? "0" : value;
        };
    return blankIsZero
        .then(Temporals.timeText(from))
        .then(
            (value, context) -> {
              TimeText text = (TimeText) value;
              if (text.value() == null && Family.of(from).isNumber() && !context.strict()) {
                throw Unknown.value("a number that is no time" + target.place());
              }
              Duration time =
                  text.value() == null
                      ? Duration.ZERO
                      : rules.fit(text.value(), target.type().scale());
              boolean tooLong = time.abs().compareTo(Temporals.LONGEST) > 0;
              if (!text.clean() || tooLong) {
                target.badTemporal(context);
              }
              if (tooLong && target.mariaDb()) {
                throw Unknown.value("a time that is out of range" + target.place());
              }
              return !tooLong
                  ? time
                  : time.isNegative() ? Temporals.LONGEST.negated() : Temporals.LONGEST;
            });
  }

  static Cast moment(SqlType from, Target target, MySqlRules rules) throws SQLException {
    SqlType type = target.type();
    Cast source =
        Family.of(from) == Family.MOMENT
            ? Temporals.AT_MIDNIGHT
            : momentText(from, rules)
                .then(
                    (value, context) -> {
                      MomentText text = (MomentText) value;
                      if (text.value() == null && text.partial() == null) {
                        return rejected(target, context);
                      } else if (!text.clean()) {
                        target.badTemporal(context);
                      }
                      return text.partial() != null
                          ? partial(text.partial(), target, rules, context)
                          : text.local(context);
                    });
    return source.then(
        (value, context) -> {
          if (value instanceof PartialDate date) {
            return Family.of(from) == Family.MOMENT ? partial(date, target, rules, context) : date;
          }
          LocalDateTime moment = rules.fit((LocalDateTime) value, type.scale());
          if (moment.getYear() > 9999 || moment.getYear() < 0) {
            Temporals.overflow(context);
            return rejected(target, context);
          } else if (type.kind() == Kind.TIMESTAMP) {
            return timestamp(moment, target, context);
          }
          return type.kind() == Kind.DATE ? moment.toLocalDate() : moment;
        });
  }

  /** A number below 1 is the zero date with a fraction of a second. */
  private static Cast momentText(SqlType from, MySqlRules rules) throws SQLException {
    if (!Family.of(from).isNumber()
        || from.kind() == Kind.YEAR
        || ZeroDates.isAllowed(PartialDate.ZERO, rules)) {
      return Temporals.momentText(from);
    }
    return Read.EXACT
        .from(from)
        .then(
            (value, context) -> {
              BigDecimal number = (BigDecimal) value;
              return number.compareTo(BigDecimal.ONE) < 0
                  ? MomentText.INVALID
                  : MomentText.of(number);
            });
  }

  private static PartialDate partial(
      PartialDate date, Target target, MySqlRules rules, Context context) throws SQLException {
    Kind kind = target.type().kind();
    return !ZeroDates.isAllowed(date, rules) || (kind == Kind.TIMESTAMP && !date.isZero())
        ? rejected(target, context)
        : ZeroDates.fit(date, kind == Kind.DATE ? -1 : target.type().scale());
  }

  private static Object timestamp(LocalDateTime moment, Target target, Context context)
      throws SQLException {
    Instant instant = moment.atZone(context.zone()).toInstant();
    if (instant.isBefore(FIRST_TIMESTAMP) || instant.isAfter(LAST_TIMESTAMP)) {
      return rejected(target, context);
    }
    ZoneOffsetTransition change = context.zone().getRules().getTransition(moment);
    if (change != null && change.isGap()) {
      target.badTemporal(context);
      return change.getDateTimeAfter().withNano(moment.getNano());
    }
    return moment;
  }

  /** Throws in a strict write. Any other stores the zero date. */
  private static PartialDate rejected(Target target, Context context) throws SQLException {
    target.badTemporal(context);
    return PartialDate.ZERO;
  }
}
