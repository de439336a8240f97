package dev.cipolla.databases.oracle.eval;

import dev.cipolla.databases.oracle.OracleTypes;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Arithmetic and functions on DATE and TIMESTAMP. */
final class OracleDates {
  private static final BigDecimal DAY = BigDecimal.valueOf(86_400);
  private static final BigDecimal MONTH = DAY.multiply(BigDecimal.valueOf(31));
  private static final int FIRST_GREGORIAN_YEAR = 1583;
  private static final int LAST_YEAR = 9999;

  private OracleDates() {}

  static void addTo(Library<OracleRules> library) {
    library.add("TO_DATE", 1, 2, (call, rules) -> read(call, rules, OracleTypes.DATE));
    library.add("TO_TIMESTAMP", 1, 2, (call, rules) -> read(call, rules, OracleTypes.timestamp(9)));
    library.add(
        "ADD_MONTHS",
        2,
        2,
        (call, rules) ->
            call.strict(
                OracleTypes.DATE,
                arguments -> addMonths(arguments.moment(0), arguments.integer(1), rules.nls()),
                rules.casts()::date,
                rules.casts()::whole));
    library.add(
        "LAST_DAY",
        1,
        1,
        (call, rules) ->
            call.strict(
                OracleTypes.DATE,
                arguments -> lastDay(requireGregorian(arguments.moment(0))),
                rules.casts()::date));
    library.add(
        "MONTHS_BETWEEN",
        2,
        2,
        (call, rules) ->
            call.strict(
                OracleTypes.NUMBER,
                arguments -> monthsBetween(arguments.moment(0), arguments.moment(1)),
                rules.casts()::date));
    library.add("EXTRACT", 1, 1, OracleDates::extract);
    library.add("DATE_ADD,DATE_SUB", 2, 2, OracleDates::interval);
    library.addTypeOnly("SYSDATE,CURRENT_DATE", OracleTypes.DATE);
    library.addTypeOnly("LOCALTIMESTAMP", OracleTypes.timestamp(6));
    library.addTypeOnly("SYSTIMESTAMP,CURRENT_TIMESTAMP", OracleRules.ZONED);
  }

  static boolean isAmong(Call call) {
    return call.types().stream().anyMatch(OracleRules::isMoment);
  }

  /** Oracle counts days by the Julian calendar until October 1582. */
  static LocalDateTime requireGregorian(LocalDateTime moment) throws SQLException {
    if (moment.getYear() > LAST_YEAR) {
      throw OracleErrors.error(1841, "(full) year must be between -4713 and +9999, and not be 0");
    } else if (moment.getYear() < FIRST_GREGORIAN_YEAR) {
      throw Unknown.value("a date before 1583");
    }
    return moment;
  }

  private static Scalar read(Call call, OracleRules rules, SqlType type) throws SQLException {
    return call.strict(
        type,
        arguments -> {
          DateModel model =
              DateModel.of(
                  arguments.size() > 1 ? arguments.text(1) : rules.nls().format(type), rules.nls());
          if (!OracleTypes.isTimestamp(type)
              && model.elements().stream().anyMatch(element -> element.name().startsWith("FF"))) {
            throw OracleErrors.error(1821, "date format not recognized");
          }
          return DateReader.read(arguments.text(0), model);
        },
        rules.casts()::text);
  }

  /** Days added to a TIMESTAMP give a DATE too. */
  static Scalar plus(Call call, OracleRules rules) throws SQLException {
    int date = OracleRules.isMoment(call.type(0)) ? 0 : 1;
    Cast.Reader[] readers = {rules.casts()::number, rules.casts()::number};
    readers[date] = rules.casts()::date;
    BigDecimal unit = call.name().equals("-") ? DAY.negate() : DAY;
    return call.strict(
        OracleTypes.DATE,
        arguments ->
            shift(
                arguments.moment(date),
                arguments.decimal(1 - date).multiply(unit).setScale(0, RoundingMode.HALF_UP),
                ChronoUnit.SECONDS),
        readers);
  }

  /** With a TIMESTAMP on either side, and on H2, the difference is an interval. */
  static Scalar minus(Call call, OracleRules rules) throws SQLException {
    if (OracleRules.isNumber(call.type(1))) {
      return plus(call, rules);
    } else if (!call.types().stream()
            .allMatch(type -> OracleRules.isMoment(type) && !OracleTypes.isTimestamp(type))
        || rules.nls().h2()) {
      throw Unknown.operands();
    }
    return call.strict(
        OracleTypes.NUMBER,
        arguments -> OracleNumbers.divide(seconds(arguments.moment(1), arguments.moment(0)), DAY),
        rules.casts()::date);
  }

  private static BigDecimal seconds(LocalDateTime from, LocalDateTime to) throws SQLException {
    return BigDecimal.valueOf(
        ChronoUnit.SECONDS.between(requireGregorian(from), requireGregorian(to)));
  }

  private static LocalDateTime shift(LocalDateTime moment, BigDecimal amount, ChronoUnit unit)
      throws SQLException {
    try {
      return requireGregorian(requireGregorian(moment).plus(amount.longValueExact(), unit));
    } catch (ArithmeticException | DateTimeException showsValue) {
      throw Unknown.value("an interval that is not whole, or too long");
    }
  }

  private static Scalar interval(Call call, OracleRules rules) throws SQLException {
    String name = call.requiredOption();
    if (!OracleRules.isMoment(call.type(0))
        || !Set.of("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND").contains(name)) {
      throw Unknown.operands();
    }
    ChronoUnit unit = ChronoUnit.valueOf(name + "S");
    SqlType type =
        OracleTypes.isTimestamp(call.type(0)) ? OracleTypes.timestamp(9) : OracleTypes.DATE;
    return call.strict(
        type,
        arguments -> {
          BigDecimal amount =
              call.name().equals("DATE_SUB") ? arguments.decimal(1).negate() : arguments.decimal(1);
          LocalDateTime moved = shift(arguments.moment(0), amount, unit);
          if (unit.compareTo(ChronoUnit.MONTHS) >= 0
              && moved.getDayOfMonth() != arguments.moment(0).getDayOfMonth()) {
            throw OracleErrors.error(1839, "date not valid for month specified");
          }
          return moved;
        },
        from -> rules.casts().to(from, type),
        rules.casts()::number);
  }

  private static LocalDateTime lastDay(LocalDateTime moment) {
    return moment.with(TemporalAdjusters.lastDayOfMonth());
  }

  /** The last day of a month leads to the last day of another, but not on H2. */
  private static LocalDateTime addMonths(LocalDateTime moment, long months, Nls nls)
      throws SQLException {
    LocalDateTime moved = shift(moment, BigDecimal.valueOf(months), ChronoUnit.MONTHS);
    return moment.equals(lastDay(moment)) && !nls.h2() ? lastDay(moved) : moved;
  }

  private static BigDecimal monthsBetween(LocalDateTime later, LocalDateTime earlier)
      throws SQLException {
    BigDecimal months =
        BigDecimal.valueOf(
            ChronoUnit.MONTHS.between(
                YearMonth.from(requireGregorian(earlier)),
                YearMonth.from(requireGregorian(later))));
    if (later.getDayOfMonth() == earlier.getDayOfMonth()
        || (later.equals(lastDay(later)) && earlier.equals(lastDay(earlier)))) {
      return months;
    }
    BigDecimal rest =
        seconds(earlier.withMonth(1).withYear(2000), later.withMonth(1).withYear(2000));
    return OracleNumbers.divide(months.multiply(MONTH).add(rest), MONTH);
  }

  static Scalar truncated(Call call, OracleRules rules) throws SQLException {
    return call.strict(
        OracleTypes.DATE,
        arguments -> {
          LocalDateTime moment = requireGregorian(arguments.moment(0));
          LocalDateTime day = moment.truncatedTo(ChronoUnit.DAYS);
          return switch (arguments.size() > 1 ? arguments.text(1).toUpperCase(Locale.ROOT) : "DD") {
            case "YYYY", "YEAR", "YY", "Y" -> day.withDayOfYear(1);
            case "Q" -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case "MONTH", "MON", "MM" -> day.withDayOfMonth(1);
            case "IW" -> day.with(DayOfWeek.MONDAY);
            case "DD", "DDD", "J" -> day;
            case "HH", "HH12", "HH24" -> moment.truncatedTo(ChronoUnit.HOURS);
            case "MI" -> moment.truncatedTo(ChronoUnit.MINUTES);
            default -> throw Unknown.value("this unit of TRUNC");
          };
        },
        rules.casts()::date,
        rules.casts()::text);
  }

  private static Scalar extract(Call call, OracleRules rules) throws SQLException {
    List<String> fields = List.of("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND");
    int field = fields.indexOf(call.requiredOption());
    if (field < 0 || !isAmong(call) || (field > 2 && !OracleTypes.isTimestamp(call.type(0)))) {
      throw Unknown.operands();
    }
    return call.strict(
        OracleTypes.NUMBER,
        arguments -> {
          LocalDateTime at = arguments.moment(0);
          int[] values = {
            at.getYear(),
            at.getMonthValue(),
            at.getDayOfMonth(),
            at.getHour(),
            at.getMinute(),
            at.getSecond()
          };
          boolean fraction = field == values.length - 1 && !rules.nls().h2();
          return OracleNumbers.fit(
              BigDecimal.valueOf(values[field])
                  .add(BigDecimal.valueOf(fraction ? at.getNano() : 0, 9)));
        },
        from -> rules.casts().to(from, call.type(0)));
  }
}
