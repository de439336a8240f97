package dev.cipolla.databases.oracle.eval;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.common.Fractions;
import dev.cipolla.eval.common.Unknown;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Reads a date by a format. As in Oracle, any punctuation stands for any other, leading zeros may
 * be left out, and so may the time at the end. Oracle's further leniencies are refused.
 */
final class DateReader {
  private static final Set<String> TIME =
      Set.of(DateModel.TEXT, "HH24", "HH12", "HH", "MI", "SS", "AM", "PM");

  private final String text;
  private final Map<String, Integer> fields = new HashMap<>();
  private int at;

  private DateReader(String text) {
    this.text = text.toUpperCase(Locale.ROOT).stripTrailing();
  }

  static LocalDateTime read(String text, DateModel model) throws SQLException {
    DateReader reader = new DateReader(text);
    for (DateModel.Element element : model.elements()) {
      boolean optional = TIME.contains(element.name()) || element.name().startsWith("FF");
      if (!optional || reader.at < reader.text.length()) {
        reader.read(element);
      }
    }
    if (reader.at < reader.text.length()) {
      throw mismatch();
    }
    return reader.moment();
  }

  private void read(DateModel.Element element) throws SQLException {
    switch (element.name()) {
      case DateModel.TEXT -> skip(element.written().toUpperCase(Locale.ROOT));
      case "YYYY" -> set("year", digits(4));
      case "RRRR", "RR", "YY" -> year(element.name());
      case "MM" -> set("month", digits(2));
      case "MON", "MONTH" -> set("month", month());
      case "DD" -> set("day", digits(2));
      case "HH24" -> set("hour", digits(2));
      case "HH12", "HH" -> set("hour of half", digits(2));
      case "MI" -> set("minute", digits(2));
      case "SS" -> set("second", digits(2));
      case "AM", "PM" -> set("half", accept("PM") ? 1 : accept("AM") ? 0 : -1);
      default -> fraction(element.name());
    }
  }

  private void skip(String written) throws SQLException {
    if (written.length() == 1 && !Character.isLetterOrDigit(written.charAt(0))) {
      at += at < text.length() && !Character.isLetterOrDigit(text.charAt(at)) ? 1 : 0;
    } else if (!accept(written)) {
      throw mismatch();
    }
  }

  /** Two digits lie in this century, or under RR in the hundred years from a year 50 to a 49. */
  private void year(String element) throws SQLException {
    int start = at;
    int year = digits(element.equals("RRRR") ? 4 : 2);
    if (at - start > 2) {
      set("year", year);
    } else if (!element.equals("RRRR")
        && text.substring(at).matches("\\d\\d( .*)?")
        && fields.containsKey("day")) {
      set("year", year * 100 + digits(2));
    } else {
      int now = Year.now(ZoneOffset.UTC).getValue();
      int shift = element.equals("YY") ? 0 : (now % 100 < 50 ? 0 : 100) - (year < 50 ? 0 : 100);
      set("year", now / 100 * 100 + shift + year);
    }
  }

  private int month() throws SQLException {
    for (Month month : Month.values()) {
      if (accept(month.name()) || accept(month.name().substring(0, 3))) {
        return month.getValue();
      }
    }
    throw OracleErrors.error(1843, "not a valid month");
  }

  private void fraction(String element) throws SQLException {
    if (!element.startsWith("FF")) {
      throw Unknown.value("the element " + element + " in the format of a date that is read");
    }
    int start = at;
    int number = digits(element.length() > 2 ? element.charAt(2) - '0' : 9);
    set("nano", (int) (number * Fractions.unit(at - start)));
  }

  private int digits(int most) throws SQLException {
    while (text.startsWith(" ", at)) {
      at++;
    }
    int start = at;
    while (at < text.length()
        && at - start < most
        && text.charAt(at) >= '0'
        && text.charAt(at) <= '9') {
      at++;
    }
    if (at == start) {
      throw mismatch();
    }
    return Integer.parseInt(text, start, at, 10);
  }

  private boolean accept(String word) {
    boolean found = text.startsWith(word, at);
    at += found ? word.length() : 0;
    return found;
  }

  private void set(String field, int value) throws SQLException {
    if (value < 0 || fields.put(field, value) != null) {
      throw mismatch();
    }
  }

  private LocalDateTime moment() throws SQLException {
    boolean halves = fields.containsKey("hour of half");
    // Oracle takes a missing year or month from the server's clock.
    if (!fields.containsKey("year")
        || !fields.containsKey("month")
        || (halves ? fields.containsKey("hour") : fields.containsKey("half"))) {
      throw mismatch();
    }
    YearMonth month = YearMonth.of(field("year", 1, 9999, 1841), field("month", 1, 12, 1843));
    int day = field("day", 1, 31, 1847);
    if (!month.isValidDay(day)) {
      throw OracleErrors.error(1839, "date not valid for month specified");
    }
    int hour = halves ? field("hour of half", 1, 12, 1849) : field("hour", 0, 23, 1850);
    if (fields.containsKey("half")) {
      hour = hour % 12 + 12 * fields.getOrDefault("half", 0);
    }
    return month
        .atDay(day)
        .atTime(
            hour,
            field("minute", 0, 59, 1851),
            field("second", 0, 59, 1852),
            fields.getOrDefault("nano", 0));
  }

  private int field(String name, int least, int most, int code) throws SQLException {
    int value = fields.getOrDefault(name, least);
    if (value < least || value > most) {
      throw OracleErrors.error(code, name + " must be between " + least + " and " + most);
    }
    return value;
  }

  private static SQLException mismatch() {
    return Errors.refusal(
        "a protected date that does not plainly match its format, or lacks a year or month",
        "Pass it with setTimestamp, as a DATE literal, or through TO_DATE with a full format.");
  }
}
