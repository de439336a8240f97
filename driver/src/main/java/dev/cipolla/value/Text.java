package dev.cipolla.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;

/** Values as the MySQL server prints them, in its text protocol and in functions such as CONCAT. */
public final class Text {
  private static final int FLOAT_DIGITS = 6;
  private static final int PLAIN_DIGITS = 15;

  private Text() {}

  /** A decimal keeps its own scale, as the result of CASE does; bytes are read as UTF-8. */
  public static String of(Object value, SqlType type) {
    return type.zeroFilled()
        ? padded(unpadded(value, type), NumberTypes.width(type))
        : unpadded(value, type);
  }

  private static String unpadded(Object value, SqlType type) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof Double number) {
      return floating(number, type);
    } else if (value instanceof LocalDate date) {
      return date(date);
    } else if (value instanceof LocalDateTime moment) {
      return dateTime(moment, type.scale());
    } else if (value instanceof PartialDate date) {
      return date.text(type);
    } else if (value instanceof Duration time) {
      return time(time, type.scale());
    } else if (value instanceof byte[] bytes) {
      return new String(bytes, StandardCharsets.UTF_8);
    }
    // Only a column's year 0 has four digits, and a computed one has the rank of a constant.
    return type.kind() == Kind.YEAR && type.coercibility() != 4
        ? padded((Long) value, 4)
        : value.toString();
  }

  public static String date(LocalDate date) {
    return padded(date.getYear(), 4)
        + '-'
        + padded(date.getMonthValue(), 2)
        + '-'
        + padded(date.getDayOfMonth(), 2);
  }

  public static String dateTime(LocalDateTime moment, int scale) {
    return date(moment.toLocalDate())
        + ' '
        + time(Duration.ofNanos(moment.toLocalTime().toNanoOfDay()), scale);
  }

  public static String time(Duration time, int scale) {
    Duration size = time.abs();
    return (time.isNegative() ? "-" : "")
        + padded(size.toHours(), 2)
        + ':'
        + padded(size.toMinutesPart(), 2)
        + ':'
        + padded(size.toSecondsPart(), 2)
        + (scale <= 0 ? "" : '.' + padded(size.getNano(), 9).substring(0, scale));
  }

  /** A number that is not negative, with leading zeros up to the width. */
  public static String padded(long number, int width) {
    return padded(Long.toString(number), width);
  }

  public static String padded(String digits, long width) {
    return digits.length() >= width ? digits : "0".repeat((int) width - digits.length()) + digits;
  }

  /** The decimal with the fewest digits that reads back as this double. */
  public static BigDecimal shortest(double number) {
    if (number == (long) number && Math.abs(number) < 1e15) {
      return BigDecimal.valueOf((long) number);
    }
    // Double.toString gives one digit too many now and then before Java 19.
    BigDecimal exact = new BigDecimal(number);
    for (int digits = Math.abs(number) < Double.MIN_NORMAL ? 1 : PLAIN_DIGITS; ; digits++) {
      // Just above a power of two doubles lie further apart, so the farther neighbour may do.
      for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
        BigDecimal rounded = exact.round(new MathContext(digits, mode));
        if (Double.parseDouble(rounded.toString()) == number) {
          return rounded.stripTrailingZeros();
        }
      }
    }
  }

  private static String floating(double number, SqlType type) {
    String sign = Math.copySign(1, number) < 0 ? "-" : "";
    double size = Math.abs(number);
    if (type.scale() >= 0) {
      BigDecimal digits = shortest(size);
      BigDecimal source = digits.scale() <= type.scale() ? digits : new BigDecimal(size);
      return sign + source.setScale(type.scale(), RoundingMode.HALF_EVEN).toPlainString();
    }
    BigDecimal digits =
        type.kind() == Kind.FLOAT
            ? new BigDecimal(size).round(new MathContext(FLOAT_DIGITS, RoundingMode.HALF_EVEN))
            : shortest(size);
    digits = digits.stripTrailingZeros();
    int point = digits.precision() - digits.scale();
    if (point > -PLAIN_DIGITS && (point <= PLAIN_DIGITS || digits.scale() > 0)) {
      return sign + digits.toPlainString();
    }
    return sign
        + digits.movePointLeft(point - 1).stripTrailingZeros().toPlainString()
        + 'e'
        + (point - 1);
  }
}
