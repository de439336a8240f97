package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.PartialDate;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date, with or without a time, as MySQL reads it from text or from a number.
 *
 * @param value null if it is no valid date, or has a zero part
 * @param partial the date, if only a zero month or day kept it from being valid
 * @param clean false if something else follows it
 * @param fraction how many digits of seconds were written, up to 6
 */
record MomentText(
    @Nullable LocalDateTime value,
    boolean hasTime,
    @Nullable PartialDate partial,
    boolean clean,
    int fraction,
    @Nullable ZoneOffset offset) {
  static final MomentText INVALID = new MomentText(null, false, null, false, 0, null);
  private static final Pattern OFFSET = Pattern.compile("[+-](0\\d|1[0-4]):[0-5]\\d\\s*");
  private static final int FIELDS = 6;

  static MomentText of(String source) {
    String text = source.stripLeading();
    int run = 0;
    while (run < text.length() && (isDigit(text, run) || text.charAt(run) == 'T')) {
      run++;
    }
    boolean packed = run == text.length() || text.charAt(run) == '.';
    int yearDigits = !packed ? run : run == 4 || run == 8 || run >= 14 ? 4 : 2;
    long[] fields = new long[FIELDS];
    int count = 0;
    int at = 0;
    int end = 0;
    while (count < FIELDS && isDigit(text, at)) {
      end = NumberText.skipDigits(text, at);
      end = packed ? Math.min(end, at + (count == 0 ? yearDigits : 2)) : end;
      if (end - at > 18) {
        return INVALID;
      }
      fields[count++] = Long.parseLong(text, at, end, 10);
      at = count == FIELDS ? end : nextField(text, end, count);
      if (at < 0) {
        return INVALID;
      }
    }
    if (count < 3) {
      return INVALID;
    } else if (yearDigits == 2 && Arrays.stream(fields).anyMatch(field -> field != 0)) {
      fields[0] = fullYear(fields[0]);
    }
    return finish(fields, count, text.substring(end));
  }

  /** Skips what may stand between two fields; -1 for a space anywhere but before the time. */
  private static int nextField(String text, int from, int count) {
    if (count == 3 && text.startsWith("T", from)) {
      return from + 1;
    }
    int at = from;
    while (at < text.length()
        && text.charAt(at) < 0x7F
        && !Character.isLetterOrDigit(text.charAt(at))) {
      if (Character.isWhitespace(text.charAt(at++)) && count != 3) {
        return -1;
      }
    }
    return at;
  }

  private static MomentText finish(long[] fields, int count, String after) {
    int end = count == FIELDS && after.startsWith(".") ? NumberText.skipDigits(after, 1) : 0;
    String rest = after.substring(end);
    boolean zoned = count == FIELDS && !rest.isEmpty() && OFFSET.matcher(rest).matches();
    MomentText read = of(fields, count > 3, end > 1 ? nanos(after.substring(1, end)) : 0);
    return new MomentText(
        read.value,
        count > 3,
        read.partial,
        zoned || rest.isBlank(),
        Math.min(Math.max(0, end - 1), Types.MICROS),
        zoned ? ZoneOffset.of(rest.strip()) : null);
  }

  /** The nanoseconds that these decimals stand for. */
  static int nanos(String decimals) {
    return Integer.parseInt((decimals + "000000000").substring(0, 9));
  }

  /** Reads YYMMDD, YYYYMMDD, and either with HHMMSS after it. */
  static MomentText of(BigDecimal number) throws SQLException {
    if (number.signum() > 0 && number.compareTo(BigDecimal.ONE) < 0) {
      throw Unknown.value("a number between 0 and 1 as a date");
    }
    if (number.signum() < 0 || Numbers.wholeDigits(number) > 14) {
      return INVALID;
    }
    long digits = number.longValue();
    boolean hasTime = digits > 99_991_231;
    long date = hasTime ? digits / 1_000_000 : digits;
    long time = hasTime ? digits % 1_000_000 : 0;
    if (digits != 0 && date < 101) {
      return INVALID;
    }
    long year = digits != 0 && date <= 991_231 ? fullYear(date / 10_000) : date / 10_000;
    int nanos = hasTime ? number.remainder(BigDecimal.ONE).movePointRight(9).intValue() : 0;
    return of(
        new long[] {
          year, date / 100 % 100, date % 100, time / 10_000, time / 100 % 100, time % 100
        },
        hasTime,
        nanos);
  }

  /** From year, month, day, hour, minute and second. */
  static MomentText of(long[] fields, boolean hasTime, int nanos) {
    if (fields[0] > 9999
        || fields[1] > 12
        || fields[2] > 31
        || fields[3] > 23
        || fields[4] > 59
        || fields[5] > 59) {
      return INVALID;
    } else if (fields[1] == 0 || fields[2] == 0) {
      LocalTime time = LocalTime.of((int) fields[3], (int) fields[4], (int) fields[5], nanos);
      return new MomentText(
          null,
          hasTime,
          new PartialDate((int) fields[0], (int) fields[1], (int) fields[2], time),
          true,
          0,
          null);
    }
    // For MySQL the year 0 is no leap year.
    YearMonth month = YearMonth.of((int) Math.max(1, fields[0]), (int) fields[1]);
    if (fields[2] > month.lengthOfMonth()) {
      return INVALID;
    }
    LocalDateTime value =
        LocalDateTime.of(
            (int) fields[0],
            (int) fields[1],
            (int) fields[2],
            (int) fields[3],
            (int) fields[4],
            (int) fields[5],
            nanos);
    return new MomentText(value, hasTime, null, true, 0, null);
  }

  static long fullYear(long twoDigits) {
    return twoDigits + (twoDigits < 70 ? 2000 : 1900);
  }

  private static boolean isDigit(String text, int at) {
    return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }

  /** The value in the session's time zone, with all the decimals that were written. */
  @Nullable LocalDateTime local(Context context) throws SQLException {
    return value == null || offset == null
        ? value
        : LocalDateTime.ofInstant(value.toInstant(offset), context.zone());
  }
}
