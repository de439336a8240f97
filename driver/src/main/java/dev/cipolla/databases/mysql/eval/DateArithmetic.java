package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Adds intervals and times, and takes differences. */
final class DateArithmetic {
  /** More months or microseconds than lie between any two dates. */
  private static final BigDecimal TOO_MUCH = BigDecimal.TEN.pow(18);

  private static final long MOST_MONTHS = 240_000;
  private static final Pattern DIGITS = Pattern.compile("\\d+");

  private DateArithmetic() {}

  static void addTo(Library<MySqlRules> library) {
    library.add("DATE_ADD", 2, 2, (call, rules) -> add(call, rules, 0, 1));
    library.add("DATE_SUB", 2, 2, (call, rules) -> add(call, rules, 0, -1));
    library.add("TIMESTAMPADD", 2, 2, (call, rules) -> add(call, rules, 1, 1));
    library.add("TIMESTAMPDIFF", 2, 2, (call, rules) -> difference(call));
    library.add("TIMEDIFF", 2, 2, (call, rules) -> timeDifference(call));
    library.add("ADDTIME", 2, 2, (call, rules) -> addTime(call, 1, rules));
    library.add("SUBTIME", 2, 2, (call, rules) -> addTime(call, -1, rules));
    library.add(
        "TIMESTAMP",
        1,
        2,
        (call, rules) ->
            call.size() == 1
                ? call.strict(
                    Types.dateTime(DateFunctions.fraction(call, 0, false)),
                    a -> a.get(0),
                    ZeroDates.checkedReader(rules))
                : addTime(call, 1, rules));
  }

  private static Scalar add(Call call, MySqlRules rules, int date, int sign) throws SQLException {
    Unit unit = Unit.of(call.option() == null ? "DAY" : call.option());
    SqlType from = call.type(date);
    int added =
        unit.last() == Unit.MICROSECONDS
            ? Types.MICROS
            : unit == Unit.SECOND ? Types.fraction(call.type(1 - date)) : 0;
    int scale = Math.max(added, from.scale());
    Cast.Reader amount = type -> amount(type, unit);
    SqlType type;
    Cast.Reader reader = rules.isMariaDb() ? ZeroDates.WARNING : Read.MOMENT;
    Arguments.Body body = a -> shift(a.moment(date), sign * a.integer(1 - date), unit, a.context());
    if (from.kind() == Kind.TIME) {
      if (unit.first() <= Unit.DAYS) {
        throw Unknown.operands();
      }
      type = Types.time(scale);
      reader = Read.CLOCK;
      body =
          a -> {
            Duration time = a.time(date).plus(sign * a.integer(1 - date), ChronoUnit.MICROS);
            return time.abs().compareTo(Temporals.LONGEST) > 0
                ? Temporals.overflow(a.context())
                : time;
          };
    } else if (from.kind() == Kind.DATE && !unit.hasTime()) {
      type = Types.DATE;
      body =
          a -> {
            LocalDateTime moment =
                shift(a.moment(date), sign * a.integer(1 - date), unit, a.context());
            return moment == null ? null : moment.toLocalDate();
          };
    } else if (Family.of(from) == Family.MOMENT) {
      type = Types.dateTime(scale);
    } else {
      if (rules.isMariaDb() && (added > 0 || DateFunctions.fraction(call, date, false) > 0)) {
        throw Unknown.operands();
      }
      type = rules.text(29);
      reader = Temporals::momentText;
      body =
          a -> shiftText((MomentText) a.get(date), sign * a.integer(1 - date), unit, a.context());
    }
    return date == 0
        ? call.strict(type, body, reader, amount)
        : call.strict(type, body, amount, reader);
  }

  private static @Nullable LocalDateTime shift(
      LocalDateTime moment, long amount, Unit unit, Context context) throws SQLException {
    return Temporals.inRange(
        unit.isMonths()
            ? moment.plusMonths(Math.max(-MOST_MONTHS, Math.min(amount, MOST_MONTHS)))
            : moment.plus(amount, ChronoUnit.MICROS),
        context);
  }

  /** Text gives text: a date if there is no time on either side. */
  private static @Nullable String shiftText(
      MomentText text, long amount, Unit unit, Context context) throws SQLException {
    LocalDateTime start = Temporals.moment(text, context);
    LocalDateTime moment = start == null ? null : shift(start, amount, unit, context);
    if (moment == null) {
      return null;
    }
    return text.hasTime() || unit.hasTime()
        ? Text.dateTime(moment, moment.getNano() == 0 ? 0 : Types.MICROS)
        : Text.date(moment.toLocalDate());
  }

  /** Reads an interval as a {@code Long} of months or microseconds. */
  private static Cast amount(SqlType type, Unit unit) throws SQLException {
    if (unit.fields() > 1) {
      return Read.STRING
          .from(type)
          .then((value, context) -> compound((String) value, unit, context));
    }
    BigDecimal size = BigDecimal.valueOf(unit.size(0));
    return (unit == Unit.SECOND ? Read.EXACT : Read.INTEGER)
        .from(type)
        .then((value, context) -> bounded(Numbers.decimal(value).multiply(size)));
  }

  private static long bounded(BigDecimal amount) {
    return amount.min(TOO_MUCH).max(TOO_MUCH.negate()).longValue();
  }

  /**
   * Too few numbers fill the smallest fields. The last of a unit with microseconds is a fraction.
   */
  private static @Nullable Long compound(String text, Unit unit, Context context)
      throws SQLException {
    List<String> numbers = DIGITS.matcher(text).results().map(match -> match.group()).toList();
    if (numbers.size() > unit.fields()) {
      Temporals.overflow(context);
      return null;
    }
    BigDecimal total = BigDecimal.ZERO;
    for (int i = 0; i < numbers.size(); i++) {
      int field = unit.fields() - numbers.size() + i;
      String digits = numbers.get(i);
      if (unit.first() + field == Unit.MICROSECONDS) {
        digits += "0".repeat(Math.max(0, Types.MICROS - digits.length()));
      }
      total = total.add(new BigDecimal(digits).multiply(BigDecimal.valueOf(unit.size(field))));
    }
    return bounded(text.stripLeading().startsWith("-") ? total.negate() : total);
  }

  private static Scalar difference(Call call) throws SQLException {
    Unit unit = Unit.of(call.requiredOption());
    return call.strict(
        Types.integer(20, false),
        a -> {
          LocalDateTime from = a.moment(0);
          LocalDateTime to = a.moment(1);
          if (unit.isMonths()) {
            return (from.isAfter(to) ? -months(to, from) : months(from, to)) / unit.size(0);
          }
          Duration between = Duration.between(from, to);
          return (between.getSeconds() * 1_000_000 + between.getNano() / 1000) / unit.size(0);
        },
        !unit.isMonths() && call.types().stream().allMatch(type -> type.kind() == Kind.TIME)
            ? Temporals.ON_ANY_DAY
            : Read.MOMENT);
  }

  private static long months(LocalDateTime from, LocalDateTime to) {
    long months = ChronoUnit.MONTHS.between(YearMonth.from(from), YearMonth.from(to));
    return to.withMonth(1).withYear(1).isBefore(from.withMonth(1).withYear(1))
        ? months - 1
        : months;
  }

  /** Whether an argument has a date, which for text must be known from a constant. */
  private static boolean hasDate(Call call, int index) throws SQLException {
    if (Family.of(call.type(index)).isTemporal()) {
      return call.type(index).kind() != Kind.TIME;
    } else if (call.constant(index) instanceof String text && TimeText.of(text).clean()) {
      return text.strip().matches("\\d{4}-.*");
    }
    throw Unknown.operands();
  }

  private static int largerFraction(Call call, boolean firstIsTime) throws SQLException {
    return Math.max(
        DateFunctions.fraction(call, 0, firstIsTime), DateFunctions.fraction(call, 1, true));
  }

  private static Scalar timeDifference(Call call) throws SQLException {
    boolean dates = hasDate(call, isVaryingText(call, 0) ? 1 : 0);
    if ((!isVaryingText(call, 0) && !isVaryingText(call, 1) && dates != hasDate(call, 1))
        || (call.type(0).kind() == Kind.DATE) != (call.type(1).kind() == Kind.DATE)) {
      throw Unknown.operands();
    }
    return call.strict(
        Types.time(largerFraction(call, true)),
        a ->
            Temporals.clamp(
                dates ? Duration.between(a.moment(1), a.moment(0)) : a.time(0).minus(a.time(1)),
                a.context()),
        standard(call, 0, dates),
        standard(call, 1, dates));
  }

  private static boolean isVaryingText(Call call, int index) {
    return call.type(index).kind().isText() && !call.operands().get(index).isConstant();
  }

  /**
   * Reads a date with its time, or a time. Text that varies must be just that, in the standard
   * form.
   */
  private static Cast.Reader standard(Call call, int index, boolean dated) {
    Cast check =
        (value, context) -> {
          if (!((String) value)
              .matches(
                  (dated ? "\\d{4}-\\d\\d-\\d\\d " : "-?\\d?")
                      + "\\d\\d?:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?")) {
            throw Unknown.value(
                "text that is not written as " + (dated ? "YYYY-MM-DD " : "") + "HH:MM:SS");
          }
          return value;
        };
    return type ->
        (isVaryingText(call, index) ? check : Cast.SAME)
            .then((dated ? ZeroDates.REFUSING : Read.CLOCK).from(type));
  }

  private static Scalar addTime(Call call, int sign, MySqlRules rules) throws SQLException {
    boolean timestamp = call.name().equals("TIMESTAMP");
    Kind kind = call.type(0).kind();
    if ((!isVaryingText(call, 1) && hasDate(call, 1))
        || !(timestamp
            || kind == Kind.TIME
            || kind == Kind.DATETIME
            || kind == Kind.TIMESTAMP
            || (kind == Kind.DATE && !rules.isMariaDb()))) {
      throw Unknown.operands();
    } else if (kind == Kind.TIME && !timestamp) {
      return call.strict(
          Types.time(largerFraction(call, true)),
          a -> Temporals.clamp(a.time(0).plus(a.time(1).multipliedBy(sign)), a.context()),
          Read.CLOCK,
          standard(call, 1, false));
    }
    return call.strict(
        Types.dateTime(largerFraction(call, false)),
        a -> Temporals.inRange(a.moment(0).plus(a.time(1).multipliedBy(sign)), a.context()),
        ZeroDates.REFUSING,
        standard(call, 1, false));
  }
}
