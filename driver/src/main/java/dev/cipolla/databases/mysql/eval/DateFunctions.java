package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The functions that take dates and times apart, or make them from numbers. */
final class DateFunctions {
  /** TO_DAYS of 1970-01-01. */
  private static final long EPOCH_DAYS = 719_528;

  private static final long LAST_DAY = 3_652_424;
  private static final long LAST_UNIX_SECOND = 32_536_771_199L;

  private DateFunctions() {}

  static void addTo(Library<MySqlRules> library) {
    library.add(
        "YEAR",
        1,
        1,
        (call, rules) ->
            call.strict(
                rules.isMariaDb() ? Types.integer(4, false) : Types.YEAR,
                a -> (long) ZeroDates.fields(a.get(0)).year(),
                ZeroDates.reader(rules)));
    addField(library, "MONTH", 2, PartialDate::month);
    addField(library, "DAY,DAYOFMONTH", 2, PartialDate::day);
    addDatePart(library, "DAYOFYEAR", 3, LocalDate::getDayOfYear);
    addDatePart(library, "DAYOFWEEK", 1, date -> date.getDayOfWeek().getValue() % 7 + 1);
    addDatePart(library, "WEEKDAY", 1, date -> date.getDayOfWeek().ordinal());
    addField(library, "QUARTER", 1, date -> (date.month() + 2) / 3);
    addDatePart(library, "WEEKOFYEAR", 2, date -> Weeks.of(date, 3).week());
    addDatePart(library, "TO_DAYS", 7, date -> date.toEpochDay() + EPOCH_DAYS);
    addTimePart(library, "HOUR", 3, Duration::toHours);
    addTimePart(library, "MINUTE", 2, Duration::toMinutesPart);
    addTimePart(library, "SECOND", 2, Duration::toSecondsPart);
    addTimePart(library, "MICROSECOND", 20, time -> time.getNano() / 1000);
    library.add(
        "WEEK",
        1,
        2,
        (call, rules) ->
            call.strict(
                Types.integer(2, false),
                a ->
                    (long) Weeks.of(a.date(0), a.integer(1, rules.environment().weekMode())).week(),
                Read.MOMENT,
                mode(call)));
    library.add(
        "YEARWEEK",
        1,
        2,
        (call, rules) ->
            call.strict(
                Types.integer(6, false),
                a -> {
                  Weeks week = Weeks.of(a.date(0), a.integer(1, 0) | Weeks.FROM_ONE);
                  return week.year() * 100L + week.week();
                },
                Read.MOMENT,
                mode(call)));
    library.add("EXTRACT", 1, 1, DateFunctions::extract);
    library.add("DAYNAME", 1, 1, (call, rules) -> DateFormats.named(call, rules, "%W"));
    library.add("MONTHNAME", 1, 1, (call, rules) -> DateFormats.named(call, rules, "%M"));
    library.add(
        "LAST_DAY",
        1,
        1,
        (call, rules) -> call.strict(Types.DATE, DateFunctions::lastDay, ZeroDates.reader(rules)));
    library.add(
        "DATEDIFF",
        2,
        2,
        (call, rules) ->
            call.strict(
                Types.integer(rules.isMariaDb() ? 7 : 8, false),
                a -> ChronoUnit.DAYS.between(a.date(1), a.date(0)),
                Read.MOMENT));
    library.add(
        "TO_SECONDS",
        1,
        1,
        (call, rules) ->
            call.strict(
                Types.integer(20, false),
                a -> a.moment(0).toEpochSecond(ZoneOffset.UTC) + EPOCH_DAYS * 86_400,
                Read.MOMENT));
    library.add("TIME_TO_SEC", 1, 1, DateFunctions::timeToSeconds);
    library.add("TIME", 1, 1, (call, rules) -> Casts.time(call, fraction(call, 0, true), rules));
    addMakers(library);
  }

  private static void addMakers(Library<MySqlRules> library) {
    library.add(
        "FROM_DAYS",
        1,
        1,
        (call, rules) -> call.strict(Types.DATE, DateFunctions::fromDays, Read.INTEGER));
    library.add(
        "MAKEDATE",
        2,
        2,
        (call, rules) -> call.strict(Types.DATE, DateFunctions::makeDate, Read.INTEGER));
    library.add(
        "MAKETIME",
        3,
        3,
        (call, rules) ->
            call.strict(
                Types.time(Types.fraction(call.type(2))),
                a -> makeTime(a, rules),
                Read.INTEGER,
                Read.INTEGER,
                Read.EXACT));
    library.add(
        "SEC_TO_TIME",
        1,
        1,
        (call, rules) ->
            call.strict(
                Types.time(Types.fraction(call.type(0))),
                a ->
                    Temporals.clamp(
                        rules.fit(seconds(a.decimal(0)), Types.fraction(call.type(0))),
                        a.context()),
                Read.EXACT));
    library.add(
        "PERIOD_DIFF",
        2,
        2,
        (call, rules) ->
            call.strict(
                Types.integer(20, false),
                a -> months(a.integer(0)) - months(a.integer(1)),
                Read.INTEGER));
    library.add(
        "PERIOD_ADD",
        2,
        2,
        (call, rules) ->
            call.strict(
                Types.integer(20, false),
                a -> period(months(a.integer(0)) - 1 + a.integer(1)),
                Read.INTEGER));
    library.add("UNIX_TIMESTAMP", 0, 1, DateFunctions::unixTimestamp);
    library.add("FROM_UNIXTIME", 1, 2, DateFunctions::fromUnixTime);
    library.add(
        "CONVERT_TZ",
        3,
        3,
        (call, rules) ->
            call.strict(
                Types.dateTime(fraction(call, 0, false)),
                a -> ZoneConversion.convert(a, lastUnixSecond(rules), rules),
                Read.MOMENT,
                Read.STRING));
  }

  private static void addDatePart(
      Library<MySqlRules> library, String names, int digits, ToLongFunction<LocalDate> part) {
    library.add(
        names,
        1,
        1,
        (call, rules) ->
            call.strict(
                Types.integer(digits, false), a -> part.applyAsLong(a.date(0)), Read.MOMENT));
  }

  private static void addField(
      Library<MySqlRules> library, String names, int digits, ToLongFunction<PartialDate> field) {
    library.add(
        names,
        1,
        1,
        (call, rules) ->
            call.strict(
                Types.integer(digits, false),
                a -> field.applyAsLong(ZeroDates.fields(a.get(0))),
                ZeroDates.reader(rules)));
  }

  private static void addTimePart(
      Library<MySqlRules> library, String name, int digits, ToLongFunction<Duration> part) {
    library.add(
        name,
        1,
        1,
        (call, rules) ->
            call.strict(
                Types.integer(digits, false), a -> part.applyAsLong(a.time(0).abs()), Read.CLOCK));
  }

  /** The server takes a NULL mode as 0, which a strict function cannot. */
  private static Cast.Reader mode(Call call) throws SQLException {
    if (call.size() > 1 && call.constant(1) == null) {
      throw Unknown.operands();
    }
    return Read.INTEGER;
  }

  /** The digits of seconds in an argument. Those of constant text are counted. */
  static int fraction(Call call, int index, boolean asTime) throws SQLException {
    SqlType type = call.type(index);
    if (!Family.of(type).isString() || !call.operands().get(index).isConstant()) {
      return Types.fraction(type);
    }
    if (!(call.constant(index) instanceof String text)) {
      throw Unknown.operands();
    }
    if (asTime) {
      return TimeText.of(text).value() == null ? Types.MICROS : TimeText.of(text).fraction();
    }
    MomentText read = MomentText.of(text);
    return read.value() == null && read.partial() == null ? Types.MICROS : read.fraction();
  }

  private static Scalar extract(Call call, MySqlRules rules) throws SQLException {
    Unit unit = Unit.of(call.requiredOption());
    if (!unit.hasTime()) {
      return call.strict(
          Types.integer(6, false),
          a -> {
            PartialDate date = ZeroDates.fields(a.get(0));
            return (long)
                switch (unit) {
                  case YEAR -> date.year();
                  case YEAR_MONTH -> date.year() * 100 + date.month();
                  case QUARTER -> (date.month() + 2) / 3;
                  case MONTH -> date.month();
                  case WEEK -> Weeks.of(a.date(0), rules.environment().weekMode()).week();
                  default -> date.day();
                };
          },
          unit == Unit.WEEK ? ZeroDates.REFUSING : ZeroDates.reader(rules));
    } else if (unit.first() == Unit.DAYS && Family.of(call.type(0)) == Family.MOMENT) {
      return call.strict(
          Types.integer(unit.width() + (rules.isMariaDb() ? 0 : 1), false),
          a -> unit.digits(ZeroDates.fields(a.get(0)).day(), Temporals.timeOf(a.get(0))),
          ZeroDates.reader(rules));
    } else if (unit.first() == Unit.DAYS
        || (rules.isMariaDb() && Family.of(call.type(0)) != Family.MOMENT)) {
      throw Unknown.operands();
    }
    return call.strict(
        Types.integer(unit.width(), false),
        a -> unit.digits(0, a.time(0).abs()) * (a.time(0).isNegative() ? -1 : 1),
        Read.CLOCK);
  }

  private static Scalar timeToSeconds(Call call, MySqlRules rules) throws SQLException {
    int scale = rules.isMariaDb() ? fraction(call, 0, true) : 0;
    return call.strict(
        scale == 0 ? Types.integer(10, false) : Types.decimal(10, scale),
        a -> number(a.time(0), scale),
        Read.CLOCK);
  }

  private static Object number(Duration time, int scale) {
    BigDecimal seconds =
        BigDecimal.valueOf(time.getSeconds())
            .add(BigDecimal.valueOf(time.getNano(), 9))
            .setScale(scale, RoundingMode.DOWN);
    // Stored as text, a whole number has no decimals.
    return scale == 0
        ? (Object) seconds.longValue()
        : time.getNano() == 0 ? seconds.setScale(0) : seconds;
  }

  /** A number of seconds, held to about 290 years. */
  static Duration seconds(BigDecimal seconds) {
    BigDecimal most = BigDecimal.valueOf(9_000_000_000L);
    return Duration.ofNanos(seconds.min(most).max(most.negate()).movePointRight(9).longValue());
  }

  private static @Nullable Object lastDay(Arguments arguments) throws SQLException {
    PartialDate date = ZeroDates.fields(arguments.get(0));
    return date.month() == 0
        ? ZeroDates.asWhole(PartialDate.ZERO, arguments.context())
        : YearMonth.of(date.year(), date.month()).atEndOfMonth();
  }

  private static Object fromDays(Arguments arguments) throws SQLException {
    if (arguments.integer(0) <= 365 || arguments.integer(0) > LAST_DAY) {
      throw Unknown.zeroDate();
    }
    return LocalDate.ofEpochDay(arguments.integer(0) - EPOCH_DAYS);
  }

  private static @Nullable Object makeDate(Arguments arguments) {
    long year = arguments.integer(0);
    long day = arguments.integer(1);
    if (year < 0 || year > 9999 || day <= 0 || day > LAST_DAY) {
      return null;
    }
    LocalDate date =
        LocalDate.of((int) (year < 100 ? MomentText.fullYear(year) : year), 1, 1).plusDays(day - 1);
    return date.getYear() > 9999 ? null : date;
  }

  private static @Nullable Object makeTime(Arguments arguments, MySqlRules rules)
      throws SQLException {
    Duration seconds = seconds(arguments.decimal(2));
    if (arguments.integer(1) < 0
        || arguments.integer(1) > 59
        || seconds.isNegative()
        || seconds.getSeconds() > 59) {
      return null;
    }
    long hours = Math.max(-9999, Math.min(arguments.integer(0), 9999));
    Duration size =
        rules.fit(
            seconds.plusHours(Math.abs(hours)).plusMinutes(arguments.integer(1)), Types.MICROS);
    return Temporals.clamp(hours < 0 ? size.negated() : size, arguments.context());
  }

  private static long months(long period) throws SQLException {
    if (period <= 0 || period > 999_912 || period % 100 == 0 || period % 100 > 12) {
      throw Unknown.value("a period that is not YYYYMM or YYMM");
    }
    return (period < 10_000 ? MomentText.fullYear(period / 100) : period / 100) * 12 + period % 100;
  }

  /** The period that lies this many months after January of the year 0. */
  private static long period(long months) throws SQLException {
    if (months < 100 * 12 || months >= 10_000 * 12) {
      throw Unknown.value("a period outside of the years 100 to 9999");
    }
    return months / 12 * 100 + months % 12 + 1;
  }

  private static long lastUnixSecond(MySqlRules rules) {
    return rules.isMariaDb() ? Integer.MAX_VALUE : LAST_UNIX_SECOND;
  }

  private static Scalar unixTimestamp(Call call, MySqlRules rules) throws SQLException {
    if (call.size() == 0) {
      return new Scalar(SqlType.BIGINT, null, true);
    } else if (Family.of(call.type(0)) != Family.MOMENT
        && !(call.type(0).kind().isText() && !call.operands().get(0).isConstant())
        && !(call.constant(0) instanceof String text && MomentText.of(text).value() != null)) {
      throw Unknown.operands();
    }
    int scale = fraction(call, 0, false);
    return call.strict(
        scale == 0 ? Types.integer(20, false) : Types.decimal(12, scale),
        a -> {
          if (a.get(0) instanceof PartialDate date) {
            ZeroDates.asWhole(date, a.context());
            return rules.isMariaDb() && call.type(0).kind() != Kind.TIMESTAMP
                ? null
                : number(Duration.ZERO, scale);
          }
          Instant instant = instant(a.moment(0), a.context().zone());
          if (instant.getEpochSecond() < (rules.isMariaDb() ? 0 : 1)
              || instant.getEpochSecond() > lastUnixSecond(rules)) {
            return rules.isMariaDb() ? null : number(Duration.ZERO, scale);
          }
          return number(Duration.between(Instant.EPOCH, instant), scale);
        },
        type ->
            ZeroDates.reader(rules).from(type).orElse(() -> Unknown.value("text that is no date")));
  }

  /** A time that the clocks skip counts as the moment when they jump. */
  static Instant instant(LocalDateTime moment, ZoneId zone) {
    ZoneOffsetTransition change = zone.getRules().getTransition(moment);
    return change != null && change.isGap()
        ? change.getInstant().plusNanos(moment.getNano())
        : moment.atZone(zone).toInstant();
  }

  private static Scalar fromUnixTime(Call call, MySqlRules rules) throws SQLException {
    int scale = Types.fraction(call.type(0));
    Cast.Reader moment =
        from ->
            Read.EXACT
                .from(from)
                .then(
                    (value, context) -> {
                      BigDecimal seconds = (BigDecimal) value;
                      if (seconds.signum() < 0
                          || seconds.compareTo(BigDecimal.valueOf(lastUnixSecond(rules) + 1))
                              >= 0) {
                        return null;
                      }
                      Instant instant =
                          Instant.ofEpochSecond(seconds.longValue())
                              .plus(seconds(seconds.remainder(BigDecimal.ONE)));
                      return rules.fit(LocalDateTime.ofInstant(instant, context.zone()), scale);
                    });
    return call.size() == 1
        ? call.strict(Types.dateTime(scale), a -> a.moment(0), moment)
        : DateFormats.format(call, rules, moment);
  }
}
