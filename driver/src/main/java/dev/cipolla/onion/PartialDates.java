package dev.cipolla.onion;

import dev.cipolla.crypto.Words;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The stored forms of dates with a zero month or day. They have no number in a column's range, so
 * they are encoded in its width by a count of their own, under keys of their own. A driver that
 * does not know them fails to authenticate such a cell, and so never reads it as another date.
 */
final class PartialDates {
  /** A year has 32 dates with the month 0, and 12 more with the day 0. */
  private static final int OF_MONTH_ZERO = 32;

  private static final int IN_A_YEAR = OF_MONTH_ZERO + 12;
  private static final long DAY_NANOS = Duration.ofDays(1).toNanos();

  /** What follows an order cell in a token that falls just after it. */
  static final byte AFTER = (byte) 0x80;

  private final SqlType type;
  private final int width;
  private final long nanosPerTick;

  PartialDates(SqlType encoding, int width) {
    this.type = encoding;
    this.width = width;
    nanosPerTick =
        type.kind() == Kind.DATE ? DAY_NANOS : BigInteger.TEN.pow(9 - type.scale()).longValue();
  }

  /** Null if the encoding has no such value. */
  byte @Nullable [] encode(PartialDate date) {
    long nanos = date.time().toNanoOfDay();
    if (nanos % nanosPerTick != 0 || (type.kind() == Kind.TIMESTAMP && !date.isZero())) {
      return null;
    }
    long days = (long) date.year() * IN_A_YEAR + placeInYear(date);
    return Words.toBytes(days * (DAY_NANOS / nanosPerTick) + nanos / nanosPerTick, width);
  }

  PartialDate decode(byte[] bytes) {
    long ticks = Words.toLong(bytes);
    long days = ticks / (DAY_NANOS / nanosPerTick);
    int place = (int) (days % IN_A_YEAR);
    return new PartialDate(
        (int) (days / IN_A_YEAR),
        Math.max(0, place - OF_MONTH_ZERO + 1),
        place < OF_MONTH_ZERO ? place : 0,
        LocalTime.ofNanoOfDay(ticks % (DAY_NANOS / nanosPerTick) * nanosPerTick));
  }

  private static int placeInYear(PartialDate date) {
    return date.month() == 0 ? date.day() : OF_MONTH_ZERO + date.month() - 1;
  }

  /** Whether the date has an order cell that fits the column. */
  boolean isOrderable(PartialDate date) {
    return date.isZero() || (type.length() > 0 && date.time().equals(LocalTime.MIDNIGHT));
  }

  /** The last value of the column's type before the date, or null if there is none. */
  @Nullable Object before(PartialDate date) {
    LocalDate day = date.dayBefore();
    if (day.getYear() < 0) {
      return null;
    }
    return type.kind() == Kind.DATE
        ? day
        : day.atTime(LocalTime.ofNanoOfDay(DAY_NANOS - nanosPerTick));
  }

  /** The order cell of the zero date: one less than that of the type's first value. */
  static byte[] zeroCell(byte[] first) {
    return Words.toBytes(new BigInteger(1, first).subtract(BigInteger.ONE), first.length);
  }

  /** The order cell or token of a date, from the cell of the value before it. */
  static byte[] cell(byte[] before, PartialDate date) {
    if (date.isZero()) {
      return before;
    }
    boolean midnight = date.time().equals(LocalTime.MIDNIGHT);
    byte[] cell = Arrays.copyOf(before, before.length + (midnight ? 1 : 2));
    cell[before.length] = (byte) (AFTER + 1 + placeInYear(date));
    return cell;
  }
}
