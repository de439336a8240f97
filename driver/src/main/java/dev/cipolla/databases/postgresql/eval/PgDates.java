package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Map;

/** The operators and functions on dates, times and intervals. */
final class PgDates {
  static final Cast.Reader SAME = from -> Cast.SAME;

  private static final Cast.Reader SPAN = from -> PgCasts.implicit(from, PgTypes.INTERVAL);

  private PgDates() {}

  static void addTo(Library<PgRules> library) {
    library.addTypeOnly(
        "NOW,CURRENT_TIMESTAMP,TRANSACTION_TIMESTAMP,STATEMENT_TIMESTAMP", PgTypes.TIMESTAMPTZ);
    library.addTypeOnly("CURRENT_DATE", PgTypes.DATE);
    library.addTypeOnly("LOCALTIMESTAMP", PgTypes.TIMESTAMP);
    library.addTypeOnly("LOCALTIME", PgTypes.TIME);
    library.add(
        "CLOCK_TIMESTAMP", 0, 0, (call, rules) -> new Scalar(PgTypes.TIMESTAMPTZ, null, false));
    library.add("DATE_TRUNC", 2, 2, (call, rules) -> truncation(call));
    library.add("AGE", 2, 2, (call, rules) -> age(call));
    library.add("TIMEZONE", 2, 2, (call, rules) -> atZone(call));
    library.add(
        "TO_TIMESTAMP",
        1,
        1,
        (call, rules) ->
            call.strict(
                PgTypes.TIMESTAMPTZ,
                given -> {
                  if (!(Math.abs(given.real(0)) < 1e12)) {
                    throw Unknown.value("a date outside the years 1 to 9999");
                  }
                  return Moments.usual(
                      OffsetDateTime.of(2000, 1, 1, 0, 0, 0, 0, ZoneOffset.UTC)
                          .plus(
                              (long) Math.rint((given.real(0) - 946_684_800) * Interval.SECOND),
                              ChronoUnit.MICROS));
                },
                PgArithmetic.REAL));
    library.add(
        "MAKE_DATE",
        3,
        3,
        (call, rules) ->
            call.strict(
                PgTypes.DATE,
                given -> date(given.integer(0), given.integer(1), given.integer(2)),
                PgArithmetic.INTEGER));
  }

  static Object date(long year, long month, long day) throws SQLException {
    try {
      return Moments.usual(LocalDate.of((int) year, (int) month, (int) day));
    } catch (DateTimeException showsValue) {
      throw DateReader.outOfRange();
    }
  }

  static Scalar operator(Call call) throws SQLException {
    String name = call.name();
    boolean adds = name.equals("+");
    if (name.equals("*") || name.equals("/")) {
      return scaling(call);
    } else if (!adds && !name.equals("-")) {
      throw Unknown.operands();
    }
    // A sum is the same either way round, so the date comes first.
    int at = adds && rank(call.type(1)) > rank(call.type(0)) ? 1 : 0;
    SqlType left = PgTypes.bare(call.type(at));
    SqlType given = call.type(1 - at);
    SqlType right =
        !PgTypes.isOpen(given)
            ? given
            : !adds ? left : left.kind() == Kind.DATE ? given : PgTypes.INTERVAL;
    if (left.kind() == Kind.DATE && (right.kind() == Kind.INT || right.kind() == Kind.SMALLINT)) {
      return call.strict(
          PgTypes.DATE,
          both ->
              Moments.usual(
                  ((LocalDate) Moments.usual(both.get(at)))
                      .plusDays(adds ? both.integer(1 - at) : -both.integer(1 - at))),
          SAME);
    } else if (!adds && PgTypes.isMoment(left) && PgTypes.isMoment(right)) {
      return difference(call, wider(left, right));
    } else if (!adds && left.kind() == Kind.TIME && right.kind() == Kind.TIME) {
      return call.binary(
          PgTypes.INTERVAL,
          from -> PgCasts.implicit(from, left),
          (a, b, context) ->
              new Interval(0, 0, ((Duration) a).minus((Duration) b).toNanos() / 1000));
    } else if (PgTypes.isTemporal(left)
        && (right.kind() == Kind.INTERVAL
            || (right.kind() == Kind.TIME && PgTypes.isMoment(left)))) {
      SqlType type = left.kind() == Kind.DATE ? PgTypes.TIMESTAMP : left;
      return call.strict(
          type,
          both ->
              shift(
                  both.get(at),
                  adds ? (Interval) both.get(1 - at) : ((Interval) both.get(1 - at)).negated(),
                  both.context()),
          at == 0 ? SAME : SPAN,
          at == 0 ? SPAN : SAME);
    }
    throw PgTypes.isNumber(right) ? PgErrors.noOperator(name, call.types()) : Unknown.operands();
  }

  private static int rank(SqlType type) {
    return PgTypes.isMoment(type)
        ? 3
        : type.kind() == Kind.TIME ? 2 : type.kind() == Kind.INTERVAL ? 1 : 0;
  }

  private static SqlType wider(SqlType one, SqlType other) {
    return PgTypes.bare(
        PgCasts.MOMENTS.indexOf(one.kind()) >= PgCasts.MOMENTS.indexOf(other.kind()) ? one : other);
  }

  private static Scalar scaling(Call call) throws SQLException {
    boolean divides = call.name().equals("/");
    int at = !divides && PgTypes.isTemporal(call.type(1)) ? 1 : 0;
    return call.strict(
        PgTypes.INTERVAL,
        both -> {
          if (divides && both.real(1) == 0) {
            throw PgErrors.divisionByZero();
          }
          return ((Interval) both.get(at)).scaled(both.real(1 - at), divides);
        },
        at == 0 ? SPAN : PgArithmetic.REAL,
        at == 0 ? PgArithmetic.REAL : SPAN);
  }

  private static Scalar difference(Call call, SqlType type) throws SQLException {
    return call.binary(
        type.kind() == Kind.DATE ? PgTypes.INT4 : PgTypes.INTERVAL,
        from -> PgCasts.implicit(from, type).then((value, context) -> Moments.usual(value)),
        (a, b, context) -> {
          if (a instanceof LocalDate day) {
            return day.toEpochDay() - ((LocalDate) b).toEpochDay();
          }
          long micros = PgFields.epochMicros(a) - PgFields.epochMicros(b);
          return Interval.of(0, micros / Interval.DAY, micros % Interval.DAY);
        });
  }

  /**
   * Months and days move the clock's reading, one after the other, and only then does time pass.
   */
  static Object shift(Object value, Interval span, Context context) throws SQLException {
    if (value instanceof Interval other) {
      return other.plus(span);
    } else if (value instanceof Duration time) {
      return Duration.of(
          Math.floorMod(time.toNanos() / 1000 + span.micros() % Interval.DAY, Interval.DAY),
          ChronoUnit.MICROS);
    } else if (value instanceof OffsetDateTime instant) {
      Object moved =
          span.months() == 0
              ? instant
              : Moments.from(
                  Moments.local(instant, context).plusMonths(span.months()),
                  PgTypes.TIMESTAMPTZ,
                  context);
      moved =
          span.days() == 0
              ? moved
              : Moments.from(
                  Moments.local(moved, context).plusDays(span.days()),
                  PgTypes.TIMESTAMPTZ,
                  context);
      return Moments.usual(
          ((OffsetDateTime) Moments.usual(moved)).plus(span.micros(), ChronoUnit.MICROS));
    }
    return Moments.usual(
        Moments.local(value, context)
            .plusMonths(span.months())
            .plusDays(span.days())
            .plus(span.micros(), ChronoUnit.MICROS));
  }

  /** Functions that have no form for a date take it as an instant. */
  static SqlType timed(SqlType type) throws SQLException {
    if (!PgTypes.isMoment(type)) {
      throw Unknown.operands();
    }
    return type.kind() == Kind.DATETIME ? PgTypes.TIMESTAMP : PgTypes.TIMESTAMPTZ;
  }

  private static Scalar truncation(Call call) throws SQLException {
    SqlType type = timed(call.type(1));
    return call.strict(
        type,
        given -> {
          LocalDateTime moment = Moments.local(given.get(1), given.context());
          LocalDate day = moment.toLocalDate();
          String unit = Interval.unit(given.text(0).toLowerCase(Locale.ROOT));
          ChronoUnit small =
              Map.of(
                      "hour",
                      ChronoUnit.HOURS,
                      "minute",
                      ChronoUnit.MINUTES,
                      "second",
                      ChronoUnit.SECONDS,
                      "millisecond",
                      ChronoUnit.MILLIS,
                      "microsecond",
                      ChronoUnit.MICROS)
                  .get(unit);
          if (small != null) {
            // The offset stays, also in the hour that the clocks show twice.
            return given.get(1) instanceof OffsetDateTime instant
                ? instant.minus(Duration.between(moment.truncatedTo(small), moment))
                : moment.truncatedTo(small);
          }
          LocalDate start =
              switch (unit) {
                case "day" -> day;
                case "week" -> day.with(DayOfWeek.MONDAY);
                case "month" -> day.withDayOfMonth(1);
                case "quarter" -> day.with(IsoFields.DAY_OF_QUARTER, 1);
                case "year" -> day.withDayOfYear(1);
                case "decade" -> LocalDate.of(day.getYear() / 10 * 10, 1, 1);
                case "century" -> LocalDate.of((day.getYear() - 1) / 100 * 100 + 1, 1, 1);
                default -> throw Unknown.value("this unit of time");
              };
          return Moments.from(start.atStartOfDay(), type, given.context());
        },
        PgStrings.TEXT,
        from -> PgCasts.implicit(from, type));
  }

  private static Scalar age(Call call) throws SQLException {
    SqlType type = timed(wider(call.type(0), call.type(1)));
    return call.binary(
        PgTypes.INTERVAL,
        from -> PgCasts.implicit(from, type),
        (a, b, context) -> {
          boolean backwards = PgFields.epochMicros(a) < PgFields.epochMicros(b);
          LocalDateTime later = Moments.local(backwards ? b : a, context);
          LocalDateTime earlier = Moments.local(backwards ? a : b, context);
          long micros =
              (later.toLocalTime().toNanoOfDay() - earlier.toLocalTime().toNanoOfDay()) / 1000;
          long days = later.getDayOfMonth() - earlier.getDayOfMonth() - (micros < 0 ? 1 : 0);
          long months =
              12L * (later.getYear() - earlier.getYear())
                  + later.getMonthValue()
                  - earlier.getMonthValue()
                  - (days < 0 ? 1 : 0);
          if (months < 0) {
            throw Unknown.value("an age within the hour that the clocks show twice");
          }
          Interval age =
              Interval.of(
                  months,
                  days < 0 ? days + earlier.toLocalDate().lengthOfMonth() : days,
                  Math.floorMod(micros, Interval.DAY));
          return backwards ? age.negated() : age;
        });
  }

  private static Scalar atZone(Call call) throws SQLException {
    SqlType from = timed(call.type(1));
    return call.strict(
        from.kind() == Kind.INSTANT ? PgTypes.TIMESTAMP : PgTypes.TIMESTAMPTZ,
        given -> {
          ZoneId zone = PgZones.named(given.text(0));
          return Moments.usual(given.get(1)) instanceof OffsetDateTime instant
              ? instant.atZoneSameInstant(zone).toLocalDateTime()
              : Moments.instant(given.moment(1), zone);
        },
        PgStrings.TEXT,
        type -> PgCasts.implicit(type, from));
  }
}
