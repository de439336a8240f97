package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.eval.common.Unknown;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A value of the type interval. Its three parts are independent, since months and days vary in
 * length.
 */
public record Interval(int months, int days, long micros) implements Serializable {
  static final long SECOND = 1_000_000;
  static final long MINUTE = 60 * SECOND;
  static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;
  static final int DAYS_IN_MONTH = 30;

  private static final Pattern PART =
      Pattern.compile(
          "\\s*(?:([-+]?)(\\d{1,10}):(\\d\\d?)(?::(\\d\\d?(?:\\.\\d{1,6})?))?|([-+]?\\d{1,12}(?:\\.\\d{1,9})?)\\s*([a-z]+|$))");
  private static final Pattern ISO =
      Pattern.compile(
          "P(?=.)(?:(\\d{1,6})Y)?(?:(\\d{1,6})M)?(?:(\\d{1,6})W)?(?:(\\d{1,6})D)?(?:T(?:(\\d{1,6})H)?(?:(\\d{1,6})M)?(?:(\\d{1,9}(?:\\.\\d{1,6})?)S)?)?");

  static Interval of(long months, long days, long micros) throws SQLException {
    if (months != (int) months || days != (int) days) {
      throw tooLong();
    }
    return new Interval((int) months, (int) days, micros);
  }

  static SQLException tooLong() {
    return PgErrors.of("22008", "interval out of range");
  }

  /** Reads the usual forms, and refuses the others. A bare number counts the {@code unit}. */
  public static Interval parse(String text, String unit) throws SQLException {
    Matcher iso = ISO.matcher(text);
    String rest = text.strip().toLowerCase(Locale.ROOT).replaceFirst("^@", "");
    if (iso.matches()) {
      List<String> units = List.of("year", "month", "week", "day", "hour", "minute", "second");
      rest =
          IntStream.range(0, units.size())
              .filter(i -> iso.group(i + 1) != null)
              .mapToObj(i -> iso.group(i + 1) + units.get(i))
              .collect(Collectors.joining(" "));
    }
    boolean ago = rest.endsWith(" ago");
    Matcher part = PART.matcher(ago ? rest.substring(0, rest.length() - 4) : rest);
    Interval sum = new Interval(0, 0, 0);
    Set<String> seen = new HashSet<>();
    do {
      if (!part.lookingAt()) {
        throw rest.matches("[a-z ]*") && !rest.contains("infinity")
            ? PgErrors.invalid(PgTypes.INTERVAL)
            : unread();
      }
      List<String> units =
          part.group(2) != null
              ? List.of("hour", "minute", "second")
              : List.of(unit(part.group(6).isEmpty() ? unit : part.group(6)));
      if (!units.stream().allMatch(seen::add)) {
        throw unread();
      }
      sum =
          sum.plus(
              part.group(2) != null
                  ? clock(part)
                  : count(new BigDecimal(part.group(5)), units.get(0)));
      part.region(part.end(), part.regionEnd());
    } while (part.regionStart() < part.regionEnd());
    return ago ? sum.negated() : sum;
  }

  private static SQLException unread() {
    return Unknown.value("an interval in this form");
  }

  private static Interval clock(Matcher part) throws SQLException {
    long minutes = Long.parseLong(part.group(3));
    long fraction =
        part.group(4) == null ? 0 : new BigDecimal(part.group(4)).movePointRight(6).longValue();
    long hours = Long.parseLong(part.group(2));
    if (minutes >= 60 || fraction >= MINUTE || hours > Integer.MAX_VALUE) {
      throw unread();
    }
    long size = hours * HOUR + minutes * MINUTE + fraction;
    return new Interval(0, 0, part.group(1).equals("-") ? -size : size);
  }

  /** The full name of a unit, in the singular; any other word as it is. */
  static String unit(String word) {
    return switch (word) {
      case "y", "yr", "yrs", "years" -> "year";
      case "mon", "mons", "months" -> "month";
      case "w", "weeks" -> "week";
      case "d", "days" -> "day";
      case "h", "hr", "hrs", "hours" -> "hour";
      case "m", "min", "mins", "minutes" -> "minute";
      case "s", "sec", "secs", "seconds" -> "second";
      case "ms", "msec", "msecs", "milliseconds" -> "millisecond";
      case "us", "usec", "usecs", "microseconds" -> "microsecond";
      case "decades" -> "decade";
      default -> word;
    };
  }

  private static Interval count(BigDecimal amount, String unit) throws SQLException {
    Interval one =
        switch (unit) {
          case "decade" -> new Interval(120, 0, 0);
          case "year" -> new Interval(12, 0, 0);
          case "month" -> new Interval(1, 0, 0);
          case "week" -> new Interval(0, 7, 0);
          case "day" -> new Interval(0, 1, 0);
          case "hour" -> new Interval(0, 0, HOUR);
          case "minute" -> new Interval(0, 0, MINUTE);
          case "second" -> new Interval(0, 0, SECOND);
          case "millisecond" -> new Interval(0, 0, 1000);
          case "microsecond" -> new Interval(0, 0, 1);
          default -> throw unread();
        };
    BigDecimal[] months =
        amount.multiply(BigDecimal.valueOf(one.months)).divideAndRemainder(BigDecimal.ONE);
    BigDecimal[] days =
        amount
            .multiply(BigDecimal.valueOf(one.days))
            .add(months[1].multiply(BigDecimal.valueOf(DAYS_IN_MONTH)))
            .divideAndRemainder(BigDecimal.ONE);
    BigDecimal micros =
        amount
            .multiply(BigDecimal.valueOf(one.micros))
            .add(days[1].multiply(BigDecimal.valueOf(DAY)));
    // The server rounds what is left over by way of doubles.
    if ((one.months > 1 && months[1].signum() != 0)
        || micros.stripTrailingZeros().scale() > 0
        || micros.toBigInteger().bitLength() > 62) {
      throw unread();
    }
    return of(months[0].longValue(), days[0].longValue(), micros.longValue());
  }

  Interval plus(Interval other) throws SQLException {
    long sum = micros + other.micros;
    if (((micros ^ sum) & (other.micros ^ sum)) < 0) {
      throw tooLong();
    }
    return of((long) months + other.months, (long) days + other.days, sum);
  }

  Interval negated() throws SQLException {
    return of(-(long) months, -(long) days, -micros);
  }

  /** The fractions of months and days spill into the smaller parts. */
  Interval scaled(double factor, boolean divides) throws SQLException {
    double allMonths = divides ? months / factor : months * factor;
    double allDays = divides ? days / factor : days * factor;
    double time = divides ? micros / factor : micros * factor;
    if (!(Math.abs(allMonths) < Integer.MAX_VALUE
        && Math.abs(allDays) < Integer.MAX_VALUE
        && Math.abs(time) < 0x1p62)) {
      throw unread();
    }
    double spilled = Math.rint((allMonths - (int) allMonths) * DAYS_IN_MONTH * SECOND) / SECOND;
    double seconds =
        Math.rint((allDays - (int) allDays + spilled - (int) spilled) * 86_400 * SECOND) / SECOND;
    int wholeDays = (int) (seconds / 86_400);
    seconds -= wholeDays * 86_400;
    return of(
        (int) allMonths,
        (long) (int) allDays + wholeDays + (int) spilled,
        (long) Math.rint(time + seconds * SECOND));
  }

  /** What intervals are compared by. */
  BigInteger length() {
    return BigInteger.valueOf((long) months * DAYS_IN_MONTH + days)
        .multiply(BigInteger.valueOf(DAY))
        .add(BigInteger.valueOf(micros));
  }

  /** In the IntervalStyle "postgres". */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(" ");
    int[] amounts = {months / 12, months % 12, days};
    String[] units = {" year", " mon", " day"};
    boolean afterNegative = false;
    for (int i = 0; i < amounts.length; i++) {
      if (amounts[i] != 0) {
        text.add(
            (afterNegative && amounts[i] > 0 ? "+" : "")
                + amounts[i]
                + units[i]
                + (amounts[i] == 1 ? "" : "s"));
        afterNegative = amounts[i] < 0;
      }
    }
    if (micros != 0 || text.length() == 0) {
      text.add(
          (micros < 0 ? "-" : afterNegative ? "+" : "")
              + PgOutput.time(Duration.of(Math.abs(micros), ChronoUnit.MICROS)));
    }
    return text.toString();
  }
}
