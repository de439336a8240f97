package dev.cipolla.jdbc;

import dev.cipolla.value.Text;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and times in SQL's own notation. */
public final class TimeText {
  private static final Pattern DATE =
      Pattern.compile("(\\d{4})-(\\d{1,2})-(\\d{1,2})(?:[ T](\\d{1,2}:.*))?");
  private static final Pattern TIME =
      Pattern.compile("(-?)(\\d{1,3}):(\\d{1,2}):(\\d{1,2})(?:\\.(\\d{0,9}))?");

  private TimeText() {}

  /** A LocalDate, LocalDateTime or Duration; or null if the text spells none. */
  static @Nullable Object parse(String text) {
    Matcher date = DATE.matcher(text);
    if (!date.matches()) {
      return time(text);
    }
    try {
      LocalDate day = LocalDate.of(group(date, 1), group(date, 2), group(date, 3));
      if (date.group(4) == null) {
        return day;
      }
      Duration time = time(date.group(4));
      return time == null ? null : day.atTime(LocalTime.ofNanoOfDay(time.toNanos()));
    } catch (DateTimeException noSuchDay) {
      return null;
    }
  }

  /** A LocalDate, LocalDateTime or Duration, without zeros at the end of its fraction. */
  public static String shortest(Object value) {
    if (value instanceof LocalDateTime moment) {
      return Text.dateTime(moment, digits(moment.getNano()));
    } else if (value instanceof Duration time) {
      return Text.time(time, digits(time.abs().getNano()));
    }
    return Text.date((LocalDate) value);
  }

  private static int digits(int nanos) {
    int digits = nanos == 0 ? 0 : 9;
    for (int rest = nanos; digits > 0 && rest % 10 == 0; rest /= 10) {
      digits--;
    }
    return digits;
  }

  private static @Nullable Duration time(String text) {
    Matcher time = TIME.matcher(text);
    if (!time.matches() || group(time, 3) > 59 || group(time, 4) > 59) {
      return null;
    }
    String fraction = (Objects.toString(time.group(5), "") + "000000000").substring(0, 9);
    Duration size =
        Duration.ofSeconds(
            group(time, 2) * 3600L + group(time, 3) * 60L + group(time, 4),
            Integer.parseInt(fraction));
    return time.group(1).isEmpty() ? size : size.negated();
  }

  private static int group(Matcher match, int group) {
    return Integer.parseInt(match.group(group));
  }
}
