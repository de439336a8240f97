package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the fields of a CSV column are bound.
 *
 * @param pattern how a date or time is written, in the letters of {@link DateTimeFormatter}
 */
record CsvType(Kind kind, String pattern) {
  static final CsvType TEXT = new CsvType(Kind.TEXT, "");
  static final CsvType NUMBER = new CsvType(Kind.NUMBER, "");
  static final CsvType DATE = new CsvType(Kind.DATE, "yyyy-MM-dd");
  static final CsvType TIMESTAMP = new CsvType(Kind.TIMESTAMP, "yyyy-MM-dd['T'][ ]HH:mm[:ss]");

  private static final Pattern PLAIN_NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,17})(\\.\\d+)?");

  enum Kind {
    TEXT,
    NUMBER,
    DATE,
    TIMESTAMP
  }

  /** Reads a declaration such as "number" or "date dd/MM/yyyy". */
  static CsvType parse(String declared) {
    String[] words = declared.split(" ", 2);
    CsvType type =
        Map.of("text", TEXT, "number", NUMBER, "date", DATE, "timestamp", TIMESTAMP)
            .get(words[0].toLowerCase(Locale.ROOT));
    UsageException wrong =
        new UsageException(
            "a type is text, number, date or timestamp, the last two with an optional pattern as in: date dd/MM/yyyy");
    if (type == null || (words.length > 1 && type.pattern.isEmpty())) {
      throw wrong;
    }
    try {
      CsvType written = words.length == 1 ? type : new CsvType(type.kind, words[1].strip());
      written.format();
      return written;
    } catch (IllegalArgumentException e) {
      throw wrong;
    }
  }

  /** A code with a leading zero is not a number. */
  static boolean isNumber(String text) {
    return PLAIN_NUMBER.matcher(text).matches();
  }

  static Object number(String text) {
    return text.contains(".") ? new BigDecimal(text) : Long.valueOf(text);
  }

  /** The field's value, or null if it is not of this type. */
  @Nullable Object read(String field) {
    try {
      return switch (kind) {
        case TEXT -> field;
        case NUMBER -> field.matches("[-+]?\\d{1,18}(\\.\\d+)?") ? number(field) : null;
        case DATE -> LocalDate.parse(field, format());
        case TIMESTAMP -> LocalDateTime.parse(field, format());
      };
    } catch (DateTimeParseException e) {
      return null;
    }
  }

  /** Says how the values of a column are to be written. */
  String advice(String column) {
    return kind == Kind.NUMBER
        ? "write the numbers in " + column + " like 1234.5"
        : "write the dates in "
            + column
            + " like "
            + format().format(LocalDateTime.of(2025, 1, 31, 8, 0));
  }

  /** Strict, so that 31 February is an error; that needs the year without an era. */
  private DateTimeFormatter format() {
    return DateTimeFormatter.ofPattern(pattern.replace('y', 'u'), Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }
}
