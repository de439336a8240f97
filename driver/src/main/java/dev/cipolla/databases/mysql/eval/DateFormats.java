package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** DATE_FORMAT and TIME_FORMAT. */
final class DateFormats {
  /** A word that the environment has among its modes when lc_time_names is not English. */
  static final String FOREIGN_NAMES = "LC_TIME_NAMES";

  /** The specifiers that need a date. */
  static final String DATE_LETTERS = "abcDdejMmUuVvWwXxYy";

  /** The formats of a date, a time, and both. */
  private static final Map<String, List<String>> STANDARDS =
      Map.of(
          "USA", List.of("%m.%d.%Y", "%h:%i:%s %p", "%Y-%m-%d %H.%i.%s"),
          "JIS", List.of("%Y-%m-%d", "%H:%i:%s", "%Y-%m-%d %H:%i:%s"),
          "ISO", List.of("%Y-%m-%d", "%H:%i:%s", "%Y-%m-%d %H:%i:%s"),
          "EUR", List.of("%d.%m.%Y", "%H.%i.%s", "%Y-%m-%d %H.%i.%s"),
          "INTERNAL", List.of("%Y%m%d", "%H%i%s", "%Y%m%d%H%i%s"));

  private DateFormats() {}

  static void addTo(Library<MySqlRules> library) {
    library.add(
        "DATE_FORMAT",
        2,
        2,
        (call, rules) ->
            format(call, rules, isClockOnly(call) ? clock(rules) : ZeroDates.reader(rules)));
    library.add(
        "TIME_FORMAT",
        2,
        2,
        (call, rules) ->
            call.strict(
                rules.text(0),
                a -> {
                  String text = print(a.text(1), null, a.time(0).abs());
                  return text != null && a.time(0).isNegative() ? "-" + text : text;
                },
                Read.CLOCK,
                DateFormats::pattern));
    library.add(
        "GET_FORMAT",
        1,
        1,
        (call, rules) ->
            call.strict(
                rules.text(17).withCollation("latin1_swedish_ci", Derivation.COERCIBLE),
                a -> standard(call.requiredOption(), a.text(0)),
                Read.STRING));
    library.add("STR_TO_DATE", 2, 2, DateScanner::resolve);
  }

  /** MariaDB prints a time outside of the day as it is, and MySQL moves to another day. */
  private static Cast.Reader clock(MySqlRules rules) {
    Cast withinDay =
        (value, context) -> {
          if (rules.isMariaDb()
              && (((Duration) value).isNegative() || ((Duration) value).toDays() > 0)) {
            throw Unknown.value("a TIME outside of the day");
          }
          return value;
        };
    return type -> withinDay.then(Temporals.ON_ANY_DAY.from(type));
  }

  private static boolean isClockOnly(Call call) {
    return call.type(0).kind() == Kind.TIME
        && call.constant(1) instanceof String format
        && !format.matches("(?s).*%[" + DATE_LETTERS + "].*");
  }

  /** The format of GET_FORMAT. */
  static @Nullable String standard(String type, String name) {
    List<String> formats = STANDARDS.get(name.toUpperCase(Locale.ROOT));
    return formats == null
        ? null
        : formats.get(type.equals("DATE") ? 0 : type.equals("TIME") ? 1 : 2);
  }

  static Scalar format(Call call, MySqlRules rules, Cast.Reader moment) throws SQLException {
    return call.strict(
        rules.text(0),
        a -> {
          if (rules.mode(FOREIGN_NAMES) && a.text(1).matches("(?s).*%[abMW].*")) {
            throw Unknown.value("names of days and months that are not English");
          }
          return print(a.text(1), a.get(0), Temporals.timeOf(a.get(0)));
        },
        moment,
        DateFormats::pattern);
  }

  static Scalar named(Call call, MySqlRules rules, String pattern) throws SQLException {
    if (rules.mode(FOREIGN_NAMES)) {
      throw Unknown.operands();
    }
    return call.strict(
        Types.facade(rules.text(9)),
        a -> print(pattern, a.get(0), Duration.ZERO),
        pattern.equals("%M") ? ZeroDates.reader(rules) : Read.MOMENT);
  }

  private static Cast pattern(SqlType type) throws SQLException {
    return Derivation.reader(SqlType.text(Kind.VARCHAR, 0, "utf8mb4_bin"), 2).from(type);
  }

  private static @Nullable String print(String pattern, @Nullable Object date, Duration time)
      throws SQLException {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < pattern.length(); i++) {
      if (pattern.charAt(i) != '%' || i + 1 == pattern.length()) {
        text.append(pattern.charAt(i));
      } else if (DATE_LETTERS.indexOf(pattern.charAt(++i)) < 0) {
        text.append(timePart(pattern.charAt(i), time));
      } else if (date == null) {
        throw Unknown.value("a part of a date in TIME_FORMAT");
      } else {
        char letter = pattern.charAt(i);
        Object part =
            date instanceof PartialDate partial
                ? partialPart(letter, partial)
                : datePart(letter, ((LocalDateTime) date).toLocalDate());
        if (part == null) {
          return null;
        }
        text.append(part);
      }
    }
    return pattern.isEmpty() ? null : text.toString();
  }

  static String name(Enum<?> monthOrDay) {
    return monthOrDay.name().charAt(0) + monthOrDay.name().substring(1).toLowerCase(Locale.ROOT);
  }

  /** Null for a name that the date does not have. */
  private static @Nullable Object partialPart(char letter, PartialDate date) throws SQLException {
    LocalDate january =
        LocalDate.of(date.year(), Math.max(1, date.month()), Math.max(1, date.day()));
    return switch (letter) {
      case 'Y', 'y' -> datePart(letter, january);
      case 'b', 'M' -> date.month() == 0 ? null : datePart(letter, january);
      case 'c' -> date.month();
      case 'm' -> two(date.month());
      case 'e' -> date.day();
      case 'd' -> two(date.day());
      case 'D' -> date.day() == 0 ? "0th" : datePart(letter, january);
      default -> {
        if (date.year() != 0 || date.month() != 0 || "aWw".indexOf(letter) < 0) {
          throw Unknown.zeroDate();
        }
        yield null;
      }
    };
  }

  private static Object datePart(char letter, LocalDate date) {
    int day = date.getDayOfMonth();
    return switch (letter) {
      case 'a' -> name(date.getDayOfWeek()).substring(0, 3);
      case 'b' -> name(date.getMonth()).substring(0, 3);
      case 'c' -> date.getMonthValue();
      case 'D' ->
          day
              + (day / 10 == 1 || day % 10 > 3
                  ? "th"
                  : List.of("th", "st", "nd", "rd").get(day % 10));
      case 'd' -> two(day);
      case 'e' -> day;
      case 'j' -> Text.padded(date.getDayOfYear(), 3);
      case 'M' -> name(date.getMonth());
      case 'm' -> two(date.getMonthValue());
      case 'U', 'u', 'V', 'v' -> two(Weeks.of(date, "UuVv".indexOf(letter)).week());
      case 'W' -> name(date.getDayOfWeek());
      case 'w' -> date.getDayOfWeek().getValue() % 7;
      case 'X', 'x' -> Text.padded(Weeks.of(date, letter == 'X' ? 2 : 3).year(), 4);
      case 'y' -> two(date.getYear() % 100);
      default -> Text.padded(date.getYear(), 4);
    };
  }

  private static Object timePart(char letter, Duration time) {
    long onDial = (time.toHours() + 11) % 12 + 1;
    return switch (letter) {
      case 'f' -> Text.padded(time.getNano() / 1000, Types.MICROS);
      case 'H' -> two(time.toHours());
      case 'h', 'I' -> two(onDial);
      case 'i' -> two(time.toMinutesPart());
      case 'k' -> time.toHours();
      case 'l' -> onDial;
      case 'p' -> time.toHoursPart() < 12 ? "AM" : "PM";
      case 'r' ->
          two(onDial)
              + ':'
              + two(time.toMinutesPart())
              + ':'
              + two(time.toSecondsPart())
              + ' '
              + timePart('p', time);
      case 'S', 's' -> two(time.toSecondsPart());
      case 'T' -> Text.time(time, 0);
      default -> letter;
    };
  }

  private static String two(long number) {
    return Text.padded(number, 2);
  }
}
