package dev.cipolla.databases.oracle.eval;

import dev.cipolla.databases.oracle.OracleTypes;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A datetime format of TO_CHAR and TO_DATE, cut into its elements. */
record DateModel(List<Element> elements) {
  /** The name of an element that is punctuation or quoted text. */
  static final String TEXT = "";

  private static final Pattern ELEMENT =
      Pattern.compile(
          "(YYYY|RRRR|IYYY|YY|RR|MONTH|MON|MM|MI|DDD|DD|DAY|DY|HH24|HH12|HH|SSSSS|SS|FF[1-9]?|AM|PM|IW|Q|FM|X)|([-/,.;: ])|\"([^\"]*)\"",
          Pattern.CASE_INSENSITIVE);
  private static final Set<String> WORDS = Set.of("MONTH", "MON", "DAY", "DY", "AM", "PM");
  private static final int LONGEST_NAME = 9;

  /**
   * @param written as in the format, whose capitals a name takes
   * @param compact whether FM has switched padding off
   */
  record Element(String name, String written, boolean compact) {}

  static DateModel of(String format, Nls nls) throws SQLException {
    List<Element> elements = new ArrayList<>();
    Matcher next = ELEMENT.matcher(format);
    boolean compact = false;
    for (int at = 0; at < format.length(); at = next.end()) {
      if (!next.region(at, format.length()).lookingAt()) {
        throw Unknown.value("an element of a date format that docs/oracle.md does not list");
      }
      String name = next.group(1) == null ? TEXT : next.group(1).toUpperCase(Locale.ROOT);
      if (WORDS.contains(name) && !nls.english()) {
        throw Unknown.value("names of months and days in another language than English");
      } else if (name.equals("FM")) {
        compact = !compact;
      } else if (name.equals("X")) {
        nls.requirePoint();
        elements.add(new Element(TEXT, ".", compact));
      } else {
        elements.add(
            new Element(name, next.group(3) != null ? next.group(3) : next.group(), compact));
      }
    }
    return new DateModel(elements);
  }

  String write(LocalDateTime moment, SqlType type) throws SQLException {
    OracleDates.requireGregorian(moment);
    StringBuilder text = new StringBuilder();
    for (Element element : elements) {
      text.append(write(element, moment, type));
    }
    return text.toString();
  }

  private static String write(Element element, LocalDateTime moment, SqlType type)
      throws SQLException {
    return switch (element.name()) {
      case TEXT -> element.written();
      case "YYYY", "RRRR" -> number(element, moment.getYear(), 4);
      case "IYYY" -> number(element, moment.get(IsoFields.WEEK_BASED_YEAR), 4);
      case "YY", "RR" -> number(element, moment.getYear() % 100, 2);
      case "Q" -> number(element, moment.get(IsoFields.QUARTER_OF_YEAR), 1);
      case "MM" -> number(element, moment.getMonthValue(), 2);
      case "IW" -> number(element, moment.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2);
      case "DDD" -> number(element, moment.getDayOfYear(), 3);
      case "DD" -> number(element, moment.getDayOfMonth(), 2);
      case "HH24" -> number(element, moment.getHour(), 2);
      case "HH12", "HH" -> number(element, (moment.getHour() + 11) % 12 + 1, 2);
      case "MI" -> number(element, moment.getMinute(), 2);
      case "SS" -> number(element, moment.getSecond(), 2);
      case "SSSSS" -> number(element, moment.toLocalTime().toSecondOfDay(), 5);
      case "MONTH" -> word(element, moment.getMonth().name(), LONGEST_NAME);
      case "MON" -> word(element, moment.getMonth().name().substring(0, 3), 0);
      case "DAY" -> word(element, moment.getDayOfWeek().name(), LONGEST_NAME);
      case "DY" -> word(element, moment.getDayOfWeek().name().substring(0, 3), 0);
      case "AM", "PM" -> {
        String half = moment.getHour() < 12 ? "AM" : "PM";
        yield Character.isUpperCase(element.written().charAt(0))
            ? half
            : half.toLowerCase(Locale.ROOT);
      }
      default -> fraction(element, moment, type);
    };
  }

  private static String fraction(Element element, LocalDateTime moment, SqlType type)
      throws SQLException {
    if (!OracleTypes.isTimestamp(type)) {
      throw OracleErrors.error(1821, "date format not recognized");
    }
    int digits = element.name().length() > 2 ? element.name().charAt(2) - '0' : type.scale();
    if (digits == 0 || element.compact()) {
      throw Unknown.value("FF after FM, or on a TIMESTAMP(0)");
    }
    return Text.padded(moment.getNano(), 9).substring(0, digits);
  }

  private static String number(Element element, int number, int width) {
    return Text.padded(number, element.compact() ? 1 : width);
  }

  private static String word(Element element, String name, int width) {
    String written = element.written();
    int capitals =
        Character.isLowerCase(written.charAt(0))
            ? 0
            : Character.isLowerCase(written.charAt(1)) ? 1 : name.length();
    return name.substring(0, capitals)
        + name.substring(capitals).toLowerCase(Locale.ROOT)
        + " ".repeat(element.compact() ? 0 : Math.max(0, width - name.length()));
  }
}
