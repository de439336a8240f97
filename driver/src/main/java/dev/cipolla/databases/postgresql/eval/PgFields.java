package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.TextStyle;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The parts of dates, as numbers and as text. */
final class PgFields {
  private static final Pattern PATTERN =
      Pattern.compile(
          "(?i)(FM)?(YYYY|IYYY|YY|MONTH|MON|MM|DDD|DD|DAY|DY|HH24|HH12|HH|MI|SS(?!S)|MS|US|AM|PM|IW|ID(?!D)|Q|D)(?!TH)|\"([^\"\\\\]*)\"|([-/:., _()\\d])");
  private static final Set<String> CLOCK =
      Set.of("hour", "minute", "second", "millisecond", "microsecond");

  private PgFields() {}

  static void addTo(Library<PgRules> library) {
    library.add(
        "EXTRACT",
        1,
        1,
        (call, rules) -> {
          String field = call.requiredOption().toLowerCase(Locale.ROOT);
          if (!PgTypes.isTemporal(call.type(0))
              || (call.type(0).kind() == Kind.DATE && CLOCK.contains(Interval.unit(field)))) {
            throw Unknown.operands();
          }
          return call.unary(PgTypes.NUMERIC, (value, context) -> field(field, value, context));
        });
    library.add(
        "DATE_PART",
        2,
        2,
        (call, rules) -> {
          if (!PgTypes.isTemporal(call.type(1))) {
            throw Unknown.operands();
          }
          return call.strict(
              PgTypes.FLOAT8,
              given ->
                  approximate(
                      given.text(0).toLowerCase(Locale.ROOT), given.get(1), given.context()),
              PgStrings.TEXT,
              PgDates.SAME);
        });
    library.add(
        "TO_CHAR",
        2,
        2,
        (call, rules) -> {
          SqlType type = PgDates.timed(call.type(0));
          return call.strict(
              PgTypes.TEXT,
              given -> format(Moments.local(given.get(0), given.context()), given.text(1)),
              from -> PgCasts.implicit(from, type),
              PgStrings.TEXT);
        });
    library.add(
        "TO_DATE",
        2,
        2,
        (call, rules) ->
            call.strict(
                PgTypes.DATE,
                given -> parse(given.text(0), given.text(1).toUpperCase(Locale.ROOT)),
                PgStrings.TEXT));
  }

  static long epochMicros(Object value) throws SQLException {
    Instant instant =
        Moments.usual(value) instanceof OffsetDateTime placed
            ? placed.toInstant()
            : ((LocalDateTime) value).toInstant(ZoneOffset.UTC);
    return instant.getEpochSecond() * Interval.SECOND + instant.getNano() / 1000;
  }

  /** The server adds a fraction to the whole seconds as doubles. */
  private static double approximate(String field, Object value, Context context)
      throws SQLException {
    BigDecimal exact = field(field, value, context);
    String unit = Interval.unit(field);
    if (unit.equals("second") || unit.equals("millisecond")) {
      long micros = exact.unscaledValue().longValue();
      long whole = micros / Interval.SECOND;
      return unit.equals("second")
          ? whole + micros % Interval.SECOND / 1e6
          : whole * 1e3 + micros % Interval.SECOND / 1e3;
    } else if (value instanceof Interval && exact.stripTrailingZeros().scale() > 0) {
      throw Unknown.value("the fraction of an interval as a double");
    }
    return exact.scale() == PgTypes.MICROS
        ? exact.unscaledValue().doubleValue() / Interval.SECOND
        : exact.doubleValue();
  }

  private static BigDecimal field(String word, Object value, Context context) throws SQLException {
    String unit = Interval.unit(word);
    if (value instanceof Interval span) {
      return ofInterval(unit, span);
    } else if (value instanceof Duration time) {
      return unit.equals("epoch")
          ? BigDecimal.valueOf(time.toNanos() / 1000, 6)
          : ofClock(unit, time.toNanos() / 1000);
    }
    LocalDateTime moment = Moments.local(value, context);
    if (unit.equals("epoch")) {
      return value instanceof LocalDate day
          ? BigDecimal.valueOf(day.toEpochDay() * 86_400)
          : BigDecimal.valueOf(epochMicros(value), 6);
    }
    return CLOCK.contains(unit)
        ? ofClock(unit, moment.toLocalTime().toNanoOfDay() / 1000)
        : BigDecimal.valueOf(ofDay(unit, moment.toLocalDate()));
  }

  private static SQLException unknownField() {
    return Unknown.value("this field of a date or time");
  }

  private static int ofDay(String unit, LocalDate day) throws SQLException {
    return switch (unit) {
      case "year" -> day.getYear();
      case "quarter" -> day.get(IsoFields.QUARTER_OF_YEAR);
      case "month" -> day.getMonthValue();
      case "week" -> day.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case "day" -> day.getDayOfMonth();
      case "dow" -> day.getDayOfWeek().getValue() % 7;
      case "isodow" -> day.getDayOfWeek().getValue();
      case "doy" -> day.getDayOfYear();
      case "isoyear" -> day.get(IsoFields.WEEK_BASED_YEAR);
      case "decade" -> day.getYear() / 10;
      case "century" -> (day.getYear() + 99) / 100;
      case "millennium" -> (day.getYear() + 999) / 1000;
      default -> throw unknownField();
    };
  }

  private static BigDecimal ofClock(String unit, long micros) throws SQLException {
    return switch (unit) {
      case "hour" -> BigDecimal.valueOf(micros / Interval.HOUR);
      case "minute" -> BigDecimal.valueOf(micros / Interval.MINUTE % 60);
      case "second" -> BigDecimal.valueOf(micros % Interval.MINUTE, 6);
      case "millisecond" -> BigDecimal.valueOf(micros % Interval.MINUTE, 3);
      case "microsecond" -> BigDecimal.valueOf(micros % Interval.MINUTE);
      default -> throw unknownField();
    };
  }

  private static BigDecimal ofInterval(String unit, Interval span) throws SQLException {
    long years = span.months() / 12;
    return switch (unit) {
      case "year" -> BigDecimal.valueOf(years);
      case "month" -> BigDecimal.valueOf(span.months() % 12);
      case "day" -> BigDecimal.valueOf(span.days());
      case "epoch" ->
          BigDecimal.valueOf(span.micros(), 6)
              .add(
                  BigDecimal.valueOf(
                      years * 31_557_600 + (span.months() % 12 * 30L + span.days()) * 86_400));
      default -> ofClock(unit, span.micros());
    };
  }

  private static @Nullable String format(LocalDateTime moment, String pattern) throws SQLException {
    StringBuilder text = new StringBuilder();
    Matcher part = PATTERN.matcher(pattern);
    for (int at = 0; at < pattern.length(); at = part.end()) {
      if (!part.region(at, pattern.length()).lookingAt()) {
        throw Unknown.value("this pattern of to_char");
      }
      text.append(
          part.group(2) == null
              ? Objects.requireNonNullElse(part.group(3), part.group(4))
              : piece(moment, part.group(2), part.group(1) != null));
    }
    return pattern.isEmpty() ? null : text.toString();
  }

  private static String piece(LocalDateTime moment, String code, boolean bare) throws SQLException {
    String upper = code.toUpperCase(Locale.ROOT);
    boolean small = code.equals(code.toLowerCase(Locale.ROOT));
    String word =
        switch (upper) {
          case "MONTH", "MON" -> moment.getMonth().getDisplayName(TextStyle.FULL, Locale.US);
          case "DAY", "DY" -> moment.getDayOfWeek().getDisplayName(TextStyle.FULL, Locale.US);
          case "AM", "PM" -> moment.getHour() < 12 ? "AM" : "PM";
          default -> "";
        };
    if (!small && !code.equals(upper) && !Set.of("Month", "Mon", "Day", "Dy").contains(code)) {
      throw Unknown.value("this pattern of to_char");
    } else if (!word.isEmpty()) {
      String sized =
          upper.equals("MON") || upper.equals("DY")
              ? word.substring(0, 3)
              : bare || word.length() == 2 ? word : word + " ".repeat(9 - word.length());
      return small
          ? sized.toLowerCase(Locale.ROOT)
          : code.equals(upper) ? sized.toUpperCase(Locale.ROOT) : sized;
    }
    LocalDate day = moment.toLocalDate();
    int number =
        switch (upper) {
          case "YYYY" -> day.getYear();
          case "IYYY" -> ofDay("isoyear", day);
          case "YY" -> day.getYear() % 100;
          case "MM" -> day.getMonthValue();
          case "DDD" -> day.getDayOfYear();
          case "DD" -> day.getDayOfMonth();
          case "D" -> ofDay("dow", day) + 1;
          case "ID" -> ofDay("isodow", day);
          case "IW" -> ofDay("week", day);
          case "Q" -> ofDay("quarter", day);
          case "HH24" -> moment.getHour();
          case "MI" -> moment.getMinute();
          case "SS" -> moment.getSecond();
          case "MS" -> moment.getNano() / 1_000_000;
          case "US" -> moment.getNano() / 1000;
          default -> (moment.getHour() + 11) % 12 + 1;
        };
    return Text.padded(
        number,
        upper.equals("MS")
            ? 3
            : upper.equals("US")
                ? 6
                : bare || upper.equals("ID") ? 0 : upper.startsWith("HH") ? 2 : upper.length());
  }

  /** Takes text that has exactly the digits and marks of its pattern. */
  private static Object parse(String text, String pattern) throws SQLException {
    int year = pattern.indexOf("YYYY");
    int month = pattern.indexOf("MM");
    int day = pattern.indexOf("DD");
    String shape =
        pattern.replaceFirst("YYYY", "0000").replaceFirst("MM", "00").replaceFirst("DD", "00");
    if (year < 0
        || month < 0
        || day < 0
        || !shape.matches("[-0/. ]+")
        || !shape.equals(text.replaceAll("\\d", "0"))
        || text.startsWith("00", month)
        || text.startsWith("00", day)) {
      throw Unknown.value("this text or pattern of to_date");
    }
    return PgDates.date(
        Long.parseLong(text, year, year + 4, 10),
        Long.parseLong(text, month, month + 2, 10),
        Long.parseLong(text, day, day + 2, 10));
  }
}
