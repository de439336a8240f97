package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.PartialDate;
import java.sql.SQLException;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.Month;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** STR_TO_DATE: reads one text by a format. */
final class DateScanner {
  private static final Pattern SPECIFIER = Pattern.compile("%(.)");
  private static final String TIME_LETTERS = "fHhIiklSs";
  private static final int HOUR = 3;

  private final String text;
  private final long[] fields = new long[6];
  private int at;
  private int nanos;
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
    String format = given.replace("%T", "%H:%i:%S").replace("%r", "%I:%i:%S %p");
    String letters =
        SPECIFIER
            .matcher(format)
            .results()
            .map(match -> match.group(1))
            .collect(Collectors.joining());
    boolean hasDate = letters.matches(".*[" + DateFormats.DATE_LETTERS + "].*");
    boolean hasTime = letters.matches(".*[" + TIME_LETTERS + "].*");
    if (!hasDate || !letters.matches("[abcDdeMmpWYy" + TIME_LETTERS + "]*")) {
      throw Unknown.operands();
    }
    boolean zeroIsError = rules.mode("NO_ZERO_DATE") && rules.mode("NO_ZERO_IN_DATE");
    return call.strict(
        hasTime ? Types.dateTime(letters.contains("f") ? Types.MICROS : 0) : Types.DATE,
        arguments -> {
          DateScanner scanner = new DateScanner(arguments.text(0));
          MomentText read =
              scanner.scan(format)
                  ? MomentText.of(scanner.fields, hasTime, scanner.nanos)
                  : MomentText.INVALID;
          LocalDateTime moment = read.value();
          PartialDate partial = read.partial();
          if (partial != null
              && !rules.mode("NO_ZERO_DATE")
              && !rules.mode("NO_ZERO_IN_DATE")
              && scanner.at == scanner.text.length()) {
            return partial;
          } else if (moment == null && rules.isMariaDb()) {
            throw Unknown.value("text that is no date in STR_TO_DATE");
          } else if ((read.partial() != null && !zeroIsError)
              || (moment != null && moment.getYear() == 0)) {
            throw Unknown.zeroDate();
          } else if (moment == null) {
            return Warnings.badArgument("str_to_date", arguments.context());
          } else if (!scanner.text.substring(scanner.at).isBlank()) {
            Warnings.truncated("datetime", arguments.context());
          }
          return hasTime ? moment : moment.toLocalDate();
        },
        Read.STRING);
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
        return word(DayOfWeek.values(), letter == 'a') > 0;
      }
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
