package dev.cipolla.databases.h2.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Fractions;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Range;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** H2's conversions and assignments. */
final class H2Casts {
  private static final Pattern MOMENT =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[ T](\\d\\d?):(\\d\\d?)(?::(\\d\\d?)(?:\\.(\\d{1,9}))?)?)?");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?");

  private H2Casts() {}

  /** Converts to the class of a type, without regard to its length and scale. */
  static Cast of(SqlType from, SqlType to) throws SQLException {
    if (from.kind() == Kind.NULL
        || from.kind() == to.kind()
        || (from.kind().isInteger() && to.kind().isInteger())
        || (from.kind().isBinary() && to.kind().isBinary())) {
      return Cast.SAME;
    } else if (to.kind() == Kind.DECIMAL) {
      return toExact(from, to);
    } else if (to.kind().isInteger() && H2Rules.isString(from)) {
      Range range = Range.of(to);
      return toExact(from, SqlType.of(Kind.DECIMAL))
          .then(
              (value, context) -> {
                if (((BigDecimal) value).scale() != 0 || !range.holds((BigDecimal) value)) {
                  throw Unknown.value("text that is no number of the column's type");
                }
                return range.value((BigDecimal) value);
              });
    } else if (H2Rules.isMoment(to) && (H2Rules.isMoment(from) || H2Rules.isString(from))) {
      return (value, context) -> {
        if (to.kind() == Kind.DATE && value instanceof String text && text.contains(":")) {
          throw Fault.BAD_TEMPORAL.error("Cannot parse a date");
        }
        return to.kind() == Kind.DATE ? moment(value).toLocalDate() : moment(value);
      };
    } else if (to.kind().isText()
        && (from.kind().isText() || from.kind().isInteger() || from.kind() == Kind.DATE)) {
      return (value, context) -> value.toString();
    }
    throw Unknown.conversion(from, to);
  }

  static Cast toExact(SqlType from, SqlType to) throws SQLException {
    if (H2Rules.isExact(from)) {
      return Numbers.TO_DECIMAL;
    } else if (H2Rules.isFloating(from)) {
      return (value, context) -> {
        if (!Double.isFinite((Double) value)) {
          throw Unknown.value("an infinite number");
        }
        return new BigDecimal(
            from.kind() == Kind.FLOAT
                ? Float.toString(((Double) value).floatValue())
                : value.toString());
      };
    } else if (!H2Rules.isString(from)) {
      throw Unknown.conversion(from, to);
    }
    return (value, context) -> {
      String text = ((String) value).trim();
      if (!NUMBER.matcher(text).matches()
          || (to.kind().isInteger() && !text.matches("[+-]?\\d+"))) {
        throw Fault.BAD_VALUE.error("Data conversion error converting text to " + to.kind());
      }
      return new BigDecimal(text);
    };
  }

  private static LocalDateTime moment(Object value) throws SQLException {
    if (!(value instanceof String text)) {
      return value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
    }
    Matcher parts = MOMENT.matcher(text.trim());
    if (!parts.matches()) {
      throw Unknown.value("a date that is not written as YYYY-MM-DD HH:MM:SS");
    }
    int[] fields =
        IntStream.rangeClosed(1, 6)
            .map(i -> parts.group(i) == null ? 0 : Integer.parseInt(parts.group(i)))
            .toArray();
    int nanos =
        parts.group(7) == null
            ? 0
            : new BigDecimal("." + parts.group(7)).movePointRight(9).intValue();
    try {
      return LocalDateTime.of(
          fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], nanos);
    } catch (DateTimeException invalid) {
      // The cause would repeat part of the value.
      throw Fault.BAD_TEMPORAL.error("Cannot parse a date");
    }
  }

  static Cast assign(SqlType from, SqlType to, String column) throws SQLException {
    if (from.kind() == Kind.NULL) {
      return Cast.SAME;
    } else if (H2Rules.isExact(to)) {
      return toExact(from, to).then(exact(to, column));
    } else if (H2Rules.isFloating(to)) {
      return (H2Rules.isFloating(from) ? Cast.SAME : toExact(from, to))
          .then(
              (value, context) ->
                  (to.kind() == Kind.FLOAT
                          ? ((Number) value).floatValue()
                          : ((Number) value).doubleValue())
                      + 0.0);
    } else if (to.kind() == Kind.BOOLEAN && H2Rules.isExact(from)) {
      return (value, context) -> Logic.of(Numbers.decimal(value).signum() != 0);
    }
    return of(from, to).then((value, context) -> fit(value, to, column));
  }

  private static Cast exact(SqlType type, String column) {
    if (type.length() == H2Rules.MOST_DIGITS) {
      return (value, context) -> ((BigDecimal) value).setScale(type.scale(), RoundingMode.HALF_UP);
    }
    Range range = Range.of(type);
    return (value, context) -> {
      BigDecimal rounded = range.round((BigDecimal) value);
      if (!range.holds(rounded)) {
        throw range.integer()
            ? Fault.OUT_OF_RANGE.error("Numeric value out of range in column " + column)
            : tooLong(column);
      }
      return range.value(rounded);
    };
  }

  private static Object fit(Object value, SqlType type, String column) throws SQLException {
    if (value instanceof String given) {
      String text = type.kind() == Kind.CHAR ? withoutPadding(given) : given;
      if (text.length() > type.length()) {
        throw tooLong(column);
      }
      return type.kind() == Kind.CHAR
          ? text + " ".repeat((int) type.length() - text.length())
          : text;
    } else if (value instanceof byte[] bytes) {
      if (bytes.length > type.length()) {
        throw tooLong(column);
      }
      return type.kind() == Kind.BINARY ? Arrays.copyOf(bytes, (int) type.length()) : bytes;
    } else if (value instanceof Duration time) {
      Duration rounded = Fractions.round(time, type.scale());
      return rounded.toDays() > 0 ? Fractions.truncate(time, type.scale()) : rounded;
    }
    return value instanceof LocalDateTime moment ? Fractions.round(moment, type.scale()) : value;
  }

  static String withoutPadding(String text) {
    return text.endsWith(" ") ? text.replaceFirst(" +\\z", "") : text;
  }

  private static SQLException tooLong(String column) {
    return Fault.TOO_LONG.error("Value too long for column " + column);
  }
}
