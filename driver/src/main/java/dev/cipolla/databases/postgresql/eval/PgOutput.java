package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;

/** Values as the server prints them under DateStyle ISO. */
public final class PgOutput {
  private PgOutput() {}

  /** The zone is asked for only if the value needs it. */
  public static String of(Object value, SqlType type, Context.Loader<ZoneId> zone)
      throws SQLException {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof Long number) {
      return type.kind() != Kind.BOOLEAN ? number.toString() : number == 0 ? "f" : "t";
    } else if (value instanceof Double number) {
      return floating(number, type.kind() == Kind.FLOAT);
    } else if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof Duration time) {
      return time(time);
    } else if (Moments.infinity(value) != 0) {
      return Moments.infinity(value) > 0 ? "infinity" : "-infinity";
    } else if (value instanceof LocalDate day) {
      return dated(day, "");
    } else if (value instanceof LocalDateTime moment) {
      return moment(moment, "");
    } else if (value instanceof OffsetDateTime instant) {
      OffsetDateTime local = instant.atZoneSameInstant(zone.load()).toOffsetDateTime();
      String offset = local.getOffset().getId();
      return moment(
          local.toLocalDateTime(),
          offset.equals("Z") ? "+00" : offset.replaceFirst("^(...):00$", "$1"));
    }
    return value.toString();
  }

  private static String moment(LocalDateTime moment, String offset) {
    return dated(
        moment.toLocalDate(),
        " " + time(Duration.ofNanos(moment.toLocalTime().toNanoOfDay())) + offset);
  }

  private static String dated(LocalDate day, String rest) {
    int year = day.getYear();
    return Text.padded(year > 0 ? year : 1L - year, 4)
        + "-"
        + Text.padded(day.getMonthValue(), 2)
        + "-"
        + Text.padded(day.getDayOfMonth(), 2)
        + rest
        + (year > 0 ? "" : " BC");
  }

  static String time(Duration time) {
    int digits =
        time.getNano() == 0
            ? 0
            : BigDecimal.valueOf(time.getNano(), 9).stripTrailingZeros().scale();
    return Text.time(time, digits);
  }

  private static String floating(double number, boolean single) {
    if (!Double.isFinite(number)) {
      return Double.toString(number);
    }
    String sign = Math.copySign(1, number) < 0 ? "-" : "";
    BigDecimal digits = number == 0 ? BigDecimal.ZERO : shortest(Math.abs(number), single);
    int exponent = digits.precision() - digits.scale() - 1;
    if (exponent >= -4 && exponent < (single ? 6 : 15)) {
      return sign + digits.toPlainString();
    }
    return sign
        + digits.movePointLeft(exponent).stripTrailingZeros().toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + Text.padded(Math.abs(exponent), 2);
  }

  /** The fewest digits that lie strictly nearer to the number than to its neighbours. */
  private static BigDecimal shortest(double size, boolean single) {
    BigDecimal exact = new BigDecimal(size);
    BigDecimal half = new BigDecimal("0.5");
    BigDecimal low =
        exact
            .add(new BigDecimal(single ? Math.nextDown((float) size) : Math.nextDown(size)))
            .multiply(half);
    BigDecimal high =
        exact.add(new BigDecimal(single ? Math.ulp((float) size) : Math.ulp(size)).multiply(half));
    for (int digits = 1; ; digits++) {
      for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
        BigDecimal rounded = exact.round(new MathContext(digits, mode));
        if (rounded.compareTo(low) > 0 && rounded.compareTo(high) < 0) {
          return rounded.stripTrailingZeros();
        }
      }
    }
  }

  /** For a definition, which must mean the same in every session. */
  public static String inUtc(Object value, SqlType type) {
    try {
      return of(value, type, () -> ZoneOffset.UTC);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
