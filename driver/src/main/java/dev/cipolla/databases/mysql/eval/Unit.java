package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.common.Unknown;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;

/** The units of INTERVAL and EXTRACT, as a span of the fields from years to microseconds. */
enum Unit {
  YEAR(0, 0),
  YEAR_MONTH(0, 1),
  QUARTER(1, 1),
  MONTH(1, 1),
  WEEK(2, 2),
  DAY(2, 2),
  DAY_HOUR(2, 3),
  DAY_MINUTE(2, 4),
  DAY_SECOND(2, 5),
  DAY_MICROSECOND(2, 6),
  HOUR(3, 3),
  HOUR_MINUTE(3, 4),
  HOUR_SECOND(3, 5),
  HOUR_MICROSECOND(3, 6),
  MINUTE(4, 4),
  MINUTE_SECOND(4, 5),
  MINUTE_MICROSECOND(4, 6),
  SECOND(5, 5),
  SECOND_MICROSECOND(5, 6),
  MICROSECOND(6, 6);

  static final int DAYS = 2;
  static final int MICROSECONDS = 6;

  /** Each field in months, or from days on in microseconds. */
  private static final long[] SIZES = {
    12, 1, 86_400_000_000L, 3_600_000_000L, 60_000_000, 1_000_000, 1
  };

  private final int first;
  private final int last;

  Unit(int first, int last) {
    this.first = first;
    this.last = last;
  }

  static Unit of(String name) throws SQLException {
    String plain = name.replace("SQL_TSI_", "");
    return Arrays.stream(values())
        .filter(unit -> unit.name().equals(plain))
        .findFirst()
        .orElseThrow(Unknown::operands);
  }

  int first() {
    return first;
  }

  int last() {
    return last;
  }

  int fields() {
    return last - first + 1;
  }

  /** How many {@link #digits} there are for a date and a time. */
  int width() {
    return 2 * fields() + (last == MICROSECONDS ? 4 : 0);
  }

  boolean isMonths() {
    return last < DAYS;
  }

  boolean hasTime() {
    return last > DAYS;
  }

  /** The size of this unit's field with the given index, in months or microseconds. */
  long size(int index) {
    return SIZES[first + index] * (this == QUARTER ? 3 : this == WEEK ? 7 : 1);
  }

  /** This unit's fields, one after the other in one number. */
  long digits(long days, Duration time) {
    long[] fields = {
      0, 0, days, time.toHours(), time.toMinutesPart(), time.toSecondsPart(), time.getNano() / 1000
    };
    long digits = 0;
    for (int i = first; i <= last; i++) {
      digits = digits * (i == MICROSECONDS ? 1_000_000 : 100) + fields[i];
    }
    return digits;
  }
}
