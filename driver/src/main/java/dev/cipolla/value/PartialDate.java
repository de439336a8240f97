package dev.cipolla.value;

import java.io.Serializable;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date whose month or day is zero, which some databases allow. It is a value of any type that has
 * a date, and sorts by its fields. It has no time zone.
 */
public record PartialDate(int year, int month, int day, LocalTime time) implements Serializable {
  /** 0000-00-00, which also stands for what is no date at all. */
  public static final PartialDate ZERO = new PartialDate(0, 0, 0, LocalTime.MIDNIGHT);

  private static final Pattern PRINTED =
      Pattern.compile("(\\d{4})-(?=00|\\d\\d-00)(\\d\\d)-(\\d\\d)(?: (.+))?");

  /** Reads a date as a server prints it; null if neither its month nor its day is zero. */
  public static @Nullable PartialDate parse(String text) {
    Matcher parts = PRINTED.matcher(text);
    return !parts.matches()
        ? null
        : new PartialDate(
            Integer.parseInt(parts.group(1)),
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(parts.group(3)),
            parts.group(4) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(4)));
  }

  public boolean isZero() {
    return equals(ZERO);
  }

  public PartialDate at(LocalTime other) {
    return new PartialDate(year, month, day, other);
  }

  /** The last whole date before it, which is in the year -1 if there is none. */
  public LocalDate dayBefore() {
    return LocalDate.of(year, Math.max(1, month), 1).minusDays(1);
  }

  /** As a value of the type is printed. */
  public String text(SqlType type) {
    String date = Text.padded(year, 4) + '-' + Text.padded(month, 2) + '-' + Text.padded(day, 2);
    return type.kind() == Kind.DATE
        ? date
        : date + ' ' + Text.time(Duration.ofNanos(time.toNanoOfDay()), type.scale());
  }

  @Override
  public String toString() {
    return text(Value.of(this).type());
  }
}
