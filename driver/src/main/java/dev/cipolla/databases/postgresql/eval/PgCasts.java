package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Range;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Conversions between types, by the server's three degrees of willingness. */
final class PgCasts {
  /** Each allows all that those before it do. */
  enum Place {
    IMPLICIT,
    ASSIGNMENT,
    EXPLICIT
  }

  /** Each converts implicitly to those after it. */
  static final List<Kind> NUMBERS =
      List.of(Kind.SMALLINT, Kind.INT, Kind.BIGINT, Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE);

  static final List<Kind> MOMENTS = List.of(Kind.DATE, Kind.DATETIME, Kind.INSTANT);
  static final Cast UNPADDED = (value, context) -> unpadded((String) value);

  /** Only a plain column can hold a numeric that is no number. */
  static final Cast DECIMAL = (value, context) -> decimal(value);

  private PgCasts() {}

  static BigDecimal decimal(Object value) throws SQLException {
    if (value instanceof Double) {
      throw Unknown.value("NaN or an infinite number");
    }
    return Numbers.decimal(value);
  }

  static String unpadded(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  /** A cast that the server makes unasked; refused if it has none. */
  static Cast implicit(SqlType from, SqlType to) throws SQLException {
    Cast cast = find(from, to, Place.IMPLICIT);
    if (cast == null) {
      throw Unknown.conversion(from, to);
    }
    return cast;
  }

  /**
   * Null if the server has no such cast in that place. The target's length and scale are applied.
   */
  static @Nullable Cast find(SqlType from, SqlType to, Place place) throws SQLException {
    if (from.kind() == Kind.NULL || from.equals(to)) {
      return Cast.SAME;
    } else if (from.kind() == Kind.OPAQUE || to.kind() == Kind.OPAQUE) {
      throw Unknown.conversion(from, to);
    }
    Cast cast = between(from, to, place);
    return cast == null ? null : cast.then(fit(to, place == Place.EXPLICIT));
  }

  private static @Nullable Cast between(SqlType from, SqlType to, Place place) throws SQLException {
    boolean asked = place != Place.IMPLICIT;
    if (PgTypes.isString(from) && PgTypes.isString(to)) {
      return from.kind() == Kind.CHAR && to.kind() != Kind.CHAR ? UNPADDED : Cast.SAME;
    } else if (PgTypes.name(from).equals(PgTypes.name(to))) {
      return Cast.SAME;
    } else if (PgTypes.isUnknown(from)
        || (PgTypes.isString(from) && place == Place.EXPLICIT)
        || (asked && from.kind() == Kind.JSON && to.kind() == Kind.JSON)) {
      return (value, context) -> PgInput.read((String) value, to, context::zone);
    } else if (PgTypes.isString(to)) {
      return !asked
          ? null
          : from.kind() == Kind.BOOLEAN
              ? (value, context) -> value.equals(Logic.FALSE) ? "false" : "true"
              : (value, context) -> PgOutput.of(value, from, context::zone);
    } else if (PgTypes.isNumber(from) && PgTypes.isNumber(to)) {
      return asked || NUMBERS.indexOf(from.kind()) < NUMBERS.indexOf(to.kind())
          ? number(from, to)
          : null;
    } else if (PgTypes.isTemporal(from) && PgTypes.isTemporal(to)) {
      return temporal(from, to, asked);
    }
    return place == Place.EXPLICIT ? explicit(from, to) : null;
  }

  private static @Nullable Cast explicit(SqlType from, SqlType to) throws SQLException {
    if (from.kind() == Kind.INT && to.kind() == Kind.BOOLEAN) {
      return (value, context) -> Logic.of(!value.equals(0L));
    } else if (from.kind() == Kind.BOOLEAN && to.kind() == Kind.INT) {
      return Cast.SAME;
    } else if (from.equals(PgTypes.JSONB) && (PgTypes.isNumber(to) || to.kind() == Kind.BOOLEAN)) {
      Cast scalar = (value, context) -> JsonNode.parse((String) value).scalar(to);
      return scalar.then(to.kind() == Kind.BOOLEAN ? Cast.SAME : number(PgTypes.NUMERIC, to));
    } else if (from.kind().isBinary() || to.kind().isBinary()) {
      throw Unknown.conversion(from, to);
    }
    return null;
  }

  private static @Nullable Cast temporal(SqlType from, SqlType to, boolean asked)
      throws SQLException {
    if (PgTypes.isMoment(from) && PgTypes.isMoment(to)) {
      return !asked && MOMENTS.indexOf(from.kind()) > MOMENTS.indexOf(to.kind())
          ? null
          : (value, context) ->
              Moments.infinity(value) != 0
                  ? Moments.infinite(to, Moments.infinity(value) > 0)
                  : Moments.from(Moments.local(value, context), to, context);
    } else if (asked
        && to.kind() == Kind.TIME
        && PgTypes.isMoment(from)
        && from.kind() != Kind.DATE) {
      return (value, context) -> Moments.from(Moments.local(value, context), to, context);
    } else if (from.kind() == Kind.TIME && to.kind() == Kind.INTERVAL) {
      return (value, context) -> new Interval(0, 0, ((Duration) value).toNanos() / 1000);
    } else if (from.kind() == Kind.INTERVAL && to.kind() == Kind.TIME) {
      throw Unknown.conversion(from, to);
    }
    return null;
  }

  private static Cast number(SqlType from, SqlType to) {
    boolean floats = PgTypes.isFloat(from);
    if (to.kind() == Kind.DECIMAL) {
      MathContext digits =
          new MathContext(from.kind() == Kind.FLOAT ? 6 : 15, RoundingMode.HALF_EVEN);
      return (value, context) -> {
        if (!(value instanceof Double number)) {
          return Numbers.decimal(value);
        } else if (!Double.isFinite(number)) {
          return number;
        }
        BigDecimal rounded = new BigDecimal(number).round(digits).stripTrailingZeros();
        return rounded.setScale(Math.max(0, rounded.scale()));
      };
    } else if (PgTypes.isFloat(to)) {
      return (value, context) -> toFloat((Number) value, to);
    } else if (from.kind().isInteger()) {
      return NUMBERS.indexOf(from.kind()) < NUMBERS.indexOf(to.kind())
          ? Cast.SAME
          : (value, context) -> checked((Long) value, to);
    }
    return (value, context) -> {
      if (floats && !Double.isFinite((Double) value)) {
        throw PgErrors.outOfRange(to);
      }
      return toInteger(floats ? new BigDecimal(Math.rint((Double) value)) : decimal(value), to);
    };
  }

  private static double toFloat(Number value, SqlType to) throws SQLException {
    // The text is rounded once, as the server does it.
    double number =
        value instanceof BigDecimal exact
            ? (to.kind() == Kind.FLOAT
                ? Float.parseFloat(exact.toString())
                : Double.parseDouble(exact.toString()))
            : to.kind() == Kind.FLOAT ? value.floatValue() : value.doubleValue();
    boolean wasZero =
        value instanceof BigDecimal exact ? exact.signum() == 0 : value.doubleValue() == 0;
    if ((Double.isInfinite(number) && !(value instanceof Double given && given.isInfinite()))
        || (number == 0 && !wasZero)) {
      throw PgErrors.outOfRange(to);
    }
    return number;
  }

  static long toInteger(BigDecimal number, SqlType type) throws SQLException {
    BigInteger whole = number.setScale(0, RoundingMode.HALF_UP).toBigInteger();
    if (whole.bitLength() >= Long.SIZE) {
      throw PgErrors.outOfRange(type);
    }
    return checked(whole.longValue(), type);
  }

  static long checked(long number, SqlType type) throws SQLException {
    if ((type.kind() == Kind.INT && number != (int) number)
        || (type.kind() == Kind.SMALLINT && number != (short) number)) {
      throw PgErrors.outOfRange(type);
    }
    return number;
  }

  /**
   * Applies a length or a scale. Only CAST cuts text short; elsewhere nothing but spaces may go.
   */
  private static Cast fit(SqlType type, boolean cuts) {
    if (type.kind() == Kind.DECIMAL && type.scale() >= 0) {
      Range range = Range.of(type);
      return (value, context) -> {
        BigDecimal rounded = range.round(decimal(value));
        if (!range.holds(rounded)) {
          throw PgErrors.of("22003", "numeric field overflow");
        }
        return rounded;
      };
    } else if (PgTypes.isTemporal(type)
        && type.kind() != Kind.DATE
        && type.scale() < PgTypes.MICROS) {
      return (value, context) -> Moments.round(value, type.scale());
    } else if (!PgTypes.isString(type) || type.length() >= PgTypes.UNLIMITED) {
      return Cast.SAME;
    }
    return (value, context) -> {
      String text = (String) value;
      int missing = (int) type.length() - text.codePointCount(0, text.length());
      if (missing >= 0) {
        return type.kind() == Kind.CHAR ? text + " ".repeat(missing) : text;
      }
      int end = text.offsetByCodePoints(0, (int) type.length());
      if (!cuts && unpadded(text).length() > end) {
        throw PgErrors.of("22001", "value too long for type " + PgTypes.sql(type));
      }
      return text.substring(0, end);
    };
  }
}
