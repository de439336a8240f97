package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** STR_TO_DATE: reads one text by a format. */
final class DateScanner {
  private static final Pattern SPECIFIER = Pattern.compile("%(.)");
  private static final String TIME_LETTERS = "fHhIiklSs";
  private static final int HOUR = 3;

  private final String text;
  private final long[] fields = new long[6];
  private int at;
  private int nanos;
  private long dayOfYear;
  private long week;
  private int weekday;
  private boolean onDial;
  private boolean afternoon;

  private DateScanner(String text) {
    this.text = text;
  }

  /** The format must be a constant, since it decides the result's type. */
  static Scalar resolve(Call call, MySqlRules rules) throws SQLException {
    if (!(call.constant(1) instanceof String given)) {
      throw Unknown.operands();
    }
    String format = spelledOut(given);
    SqlType type = type(given);
    if (type == null || !letters(format).matches("[abcDdejMmpWwYyvxVX" + TIME_LETTERS + "]*")) {
      throw Unknown.operands();
    }
    return call.strict(
        type,
        a -> new DateScanner(a.text(0)).result(format, type, rules, a.context()),
        Read.STRING);
  }

  /**
   * The type that a format gives; null if it has no field, or a day with a time and nothing else.
   */
  static @Nullable SqlType type(String format) {
    String letters = letters(spelledOut(format));
    boolean hasDate = letters.matches(".*[" + DateFormats.DATE_LETTERS + "].*");
    int scale = letters.contains("f") ? Types.MICROS : 0;
    if (!letters.matches(".*[" + TIME_LETTERS + "].*")) {
      return hasDate ? Types.DATE : null;
    }
    return !hasDate
        ? Types.time(scale)
        : letters.matches(".*[bcjMmYyxX].*") ? Types.dateTime(scale) : null;
  }

  private static String spelledOut(String format) {
    return format.replace("%T", "%H:%i:%S").replace("%r", "%I:%i:%S %p");
  }

  private static String letters(String format) {
    return SPECIFIER
        .matcher(format)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.joining());
  }

  private @Nullable Object result(String format, SqlType type, MySqlRules rules, Context context)
      throws SQLException {
    boolean onlyTime = type.kind() == Kind.TIME;
    boolean scanned = scan(format);
    if (scanned && (onlyTime || dayOfYear > 0 || format.matches("(?s).*%[vxVX].*"))) {
      placeDay(format, onlyTime);
    }
    MomentText read = scanned ? MomentText.of(fields, true, nanos) : MomentText.INVALID;
    LocalDateTime moment = read.value();
    PartialDate partial = read.partial();
    if (partial != null
        && !rules.mode("NO_ZERO_DATE")
        && !rules.mode("NO_ZERO_IN_DATE")
        && at == text.length()) {
      return partial;
    } else if (moment == null && rules.isMariaDb()) {
      throw Unknown.value("text that is no date in STR_TO_DATE");
    } else if ((partial != null && !(rules.mode("NO_ZERO_DATE") && rules.mode("NO_ZERO_IN_DATE")))
        || (moment != null && moment.getYear() == 0)) {
      throw Unknown.zeroDate();
    } else if (moment == null) {
      return Warnings.badArgument("str_to_date", context);
    } else if (!text.substring(at).isBlank()) {
      Warnings.truncated("datetime", context);
    }
    return onlyTime
        ? Temporals.timeOf(moment)
        : type.kind() == Kind.DATE ? moment.toLocalDate() : moment;
  }

  /** Sets the date from a day of the year, or from a week and its day. A time gets any date. */
  private void placeDay(String format, boolean onlyTime) throws SQLException {
    String weekly = letters(format).replaceAll("[^vxVX]", "");
    if (!onlyTime
        && (fields[0] < 1000
            || (week > 0
                ? weekday == 0 || week > 53 || dayOfYear > 0 || !weekly.matches("xv|vx|XV|VX")
                : !weekly.isEmpty()))) {
      throw Unknown.value(
          "a week without its year and day, or a day without its year, in STR_TO_DATE");
    }
    LocalDate day =
        onlyTime ? LocalDate.EPOCH : LocalDate.of((int) fields[0], 1, 1).plusDays(dayOfYear - 1);
    if (week > 0) {
      boolean iso = weekly.contains("v");
      day =
          Weeks.start((int) fields[0], iso ? 3 : 2)
              .plusWeeks(week - 1)
              .plusDays(iso ? weekday - 1 : weekday % 7);
    }
    fields[0] = day.getYear();
    fields[1] = day.getMonthValue();
    fields[2] = day.getDayOfMonth();
  }

  private boolean scan(String format) {
    for (int i = 0; i < format.length(); i++) {
      while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
        at++;
      }
      char c = format.charAt(i);
      if (at == text.length()) {
        break;
      } else if (c == '%' && i + 1 < format.length()
          ? !read(format.charAt(++i))
          : !Character.isWhitespace(c) && text.charAt(at++) != c) {
        return false;
      }
    }
    if (onDial && (fields[HOUR] < 1 || fields[HOUR] > 12)) {
      return false;
    }
    fields[HOUR] = onDial ? fields[HOUR] % 12 + (afternoon ? 12 : 0) : fields[HOUR];
    return true;
  }

  private boolean read(char letter) {
    int start = at;
    switch (letter) {
      case 'Y', 'y' -> {
        number(0, letter == 'Y' ? 4 : 2);
        fields[0] = at - start <= 2 ? MomentText.fullYear(fields[0]) : fields[0];
      }
      case 'm', 'c' -> number(1, 2);
      case 'M', 'b' -> {
        fields[1] = word(Month.values(), letter == 'b');
        return fields[1] > 0;
      }
      case 'W', 'a' -> {
        weekday = word(DayOfWeek.values(), letter == 'a');
        return weekday > 0;
      }
      case 'w' -> {
        int digit = Integer.parseInt("0" + digits(1));
        weekday = digit == 0 ? 7 : digit;
        return at > start && digit < 7;
      }
      case 'j' -> dayOfYear = Long.parseLong("0" + digits(3));
      case 'v', 'V' -> {
        week = Long.parseLong("0" + digits(2));
        return week > 0;
      }
      case 'x', 'X' -> number(0, 4);
      case 'd', 'e', 'D' -> {
        number(2, 2);
        at = letter == 'D' && at > start ? Math.min(text.length(), at + 2) : at;
      }
      case 'H', 'k', 'h', 'I', 'l' -> {
        number(HOUR, 2);
        onDial |= letter != 'H' && letter != 'k';
      }
      case 'i' -> number(4, 2);
      case 'S', 's' -> number(5, 2);
      case 'f' -> nanos = MomentText.nanos(digits(Types.MICROS));
      default -> {
        afternoon = text.regionMatches(true, at, "PM", 0, 2);
        at += onDial && (afternoon || text.regionMatches(true, at, "AM", 0, 2)) ? 2 : 0;
      }
    }
    return at > start;
  }

  private String digits(int most) {
    int start = at;
    at = Math.min(NumberText.skipDigits(text, at), at + most);
    return text.substring(start, at);
  }

  private void number(int field, int most) {
    fields[field] = Long.parseLong("0" + digits(most));
  }

  /** The number, from 1, of the one name that starts with the next word; else 0. */
  private int word(Enum<?>[] names, boolean abbreviated) {
    int start = at;
    while (at < text.length() && Character.isLetter(text.charAt(at))) {
      at++;
    }
    String word = text.substring(start, at).toUpperCase(Locale.ROOT);
    List<Enum<?>> found =
        Arrays.stream(names)
            .filter(name -> name.name().startsWith(word) && (!abbreviated || word.length() <= 3))
            .toList();
    return found.size() == 1 ? found.get(0).ordinal() + 1 : 0;
  }
}
