package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Unknown;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A TIME as MySQL reads it from text or from a number.
 *
 * @param value null if it is no time; it may be out of range
 * @param clean false if something else follows it
 * @param fraction how many digits of seconds were written, up to 6
 */
record TimeText(@Nullable Duration value, boolean clean, int fraction) {
  private static final TimeText INVALID = new TimeText(null, false, 0);
  private static final int SHORTEST_DATETIME = 12;
  private static final Pattern DATE_AND_TIME =
      Pattern.compile("\\d{12,}(\\..*)?|\\d+\\p{Punct}\\d+\\p{Punct}\\d+ +\\d.*");
  private static final Pattern FORM =
      Pattern.compile(
          "(?<sign>-)?(?:(?:(?<days>\\d{1,9})\\s+(?=\\d\\d|\\d.)|(?=\\d{1,9}:\\d))(?<hours>\\d{1,9})(?::(?<minutes>\\d{1,9})(?::(?<seconds>\\d{1,9}))?)?|(?<packed>\\d*))(?:\\.(?<decimals>\\d*))?");

  static TimeText of(String source) throws SQLException {
    String text = source.strip();
    if (text.length() >= SHORTEST_DATETIME && DATE_AND_TIME.matcher(text).matches()) {
      MomentText moment = MomentText.of(text);
      if (moment.value() == null || moment.offset() != null || !moment.hasTime()) {
        throw Unknown.value("the time of a date that is invalid or has an offset");
      }
      return new TimeText(Temporals.timeOf(moment.value()), moment.clean(), moment.fraction());
    } else if (text.matches("[-\\d:. ]*[eE][+-]?\\d.*")) {
      throw Unknown.value("a time with an exponent");
    }
    Matcher parts = FORM.matcher(text);
    if (!parts.lookingAt() || parts.end() == 0 || text.equals("-")) {
      return INVALID;
    }
    String packed = parts.group("packed");
    String decimals = Objects.requireNonNullElse(parts.group("decimals"), "");
    Duration size;
    if (packed == null) {
      size =
          time(
              24 * number(parts, "days") + number(parts, "hours"),
              number(parts, "minutes"),
              number(parts, "seconds"));
    } else {
      size = packed.length() > 10 ? null : unpack(packed.isEmpty() ? 0 : Long.parseLong(packed));
    }
    if (size == null) {
      return INVALID;
    }
    size = size.plusNanos(MomentText.nanos(decimals));
    return new TimeText(
        parts.group("sign") == null ? size : size.negated(),
        parts.end() == text.length(),
        Math.min(decimals.length(), Types.MICROS));
  }

  /** Reads HHMMSS, or the time of a number that is a date and a time. */
  static TimeText of(BigDecimal number) throws SQLException {
    if (Numbers.wholeDigits(number) > 18) {
      throw Unknown.value("so large a number as a time");
    } else if (Numbers.wholeDigits(number) > 10 && number.signum() > 0) {
      LocalDateTime moment = MomentText.of(number).value();
      return moment == null ? INVALID : new TimeText(Temporals.timeOf(moment), true, 0);
    }
    Duration size =
        number.abs().compareTo(BigDecimal.valueOf(8_385_960)) >= 0
            ? null
            : unpack(number.abs().longValue());
    if (size == null) {
      return INVALID;
    }
    size = size.plusNanos(number.abs().remainder(BigDecimal.ONE).movePointRight(9).longValue());
    return new TimeText(number.signum() < 0 ? size.negated() : size, true, 0);
  }

  private static long number(Matcher parts, String group) {
    String digits = parts.group(group);
    return digits == null ? 0 : Long.parseLong(digits);
  }

  private static @Nullable Duration unpack(long digits) {
    return time(digits / 10_000, digits / 100 % 100, digits % 100);
  }

  private static @Nullable Duration time(long hours, long minutes, long seconds) {
    return minutes > 59 || seconds > 59
        ? null
        : Duration.ofHours(Math.min(hours, 9999)).plusMinutes(minutes).plusSeconds(seconds);
  }
}
