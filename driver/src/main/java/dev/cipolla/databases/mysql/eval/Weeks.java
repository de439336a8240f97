package dev.cipolla.databases.mysql.eval;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;

/** A week of a year, under one of the eight modes of WEEK(). */
record Weeks(int year, int week) {
  /** The bit of a mode that counts the first days of January to the year before, not as week 0. */
  static final int FROM_ONE = 2;

  static Weeks of(LocalDate date, long mode) {
    int year = date.getYear();
    if ((mode & FROM_ONE) != 0) {
      year += date.isBefore(start(year, mode)) ? -1 : date.isBefore(start(year + 1, mode)) ? 0 : 1;
    }
    return new Weeks(
        year, (int) Math.floorDiv(ChronoUnit.DAYS.between(start(year, mode), date), 7L) + 1);
  }

  /** Week 1 is the first that has four days in the year, or the first that starts in it. */
  static LocalDate start(int year, long mode) {
    boolean monday = (mode & 1) != 0;
    boolean fourDays = monday != ((mode & 4) != 0);
    return LocalDate.of(year, 1, fourDays ? 4 : 7)
        .with(TemporalAdjusters.previousOrSame(monday ? DayOfWeek.MONDAY : DayOfWeek.SUNDAY));
  }
}
