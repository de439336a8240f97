package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Range;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** MySQL's implicit conversions, by the class that a function wants its argument in. */
final class Read {
  /** {@code Long}, held at its limits: for positions, lengths and counts. */
  static final Cast.Reader INTEGER = type -> whole(type).then(Read::saturate);

  /** {@code Double}. */
  static final Cast.Reader REAL = Read::real;

  /** {@code BigDecimal}. */
  static final Cast.Reader EXACT = Read::decimal;

  /** {@code String}, with one character for each byte of a binary string. */
  static final Cast.Reader STRING = Read::text;

  /** {@code byte[]}, in the value's own character set. */
  static final Cast.Reader BYTES = Read::bytes;

  /** {@code LocalDateTime}; NULL with a warning for what is no date. */
  static final Cast.Reader MOMENT = Temporals::moment;

  /** {@code Duration}; NULL with a warning for what is no time. */
  static final Cast.Reader CLOCK = Temporals::time;

  private static final Cast TO_DOUBLE = (value, context) -> ((Number) value).doubleValue();
  private static final Cast PARSE_DOUBLE = Read::parseDouble;
  private static final BigDecimal LEAST = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal MOST = BigDecimal.valueOf(Long.MAX_VALUE);
  private static final Range ANY_SIGN = new Range(LEAST, Range.of(Types.UNSIGNED).most(), 0, true);

  private Read() {}

  /**
   * A value as the {@code Long}, {@code BigInteger}, {@code BigDecimal} or {@code Double} that it
   * stands for; null for text, which each caller parses in its own way. A hexadecimal literal is a
   * number. Other bytes are refused, since a parameter's may reach the server in either form.
   */
  static @Nullable Cast number(SqlType type) throws SQLException {
    return switch (Family.of(type)) {
      case NULL, INTEGER, DECIMAL, REAL -> Cast.SAME;
      case MOMENT, TIME -> (value, context) -> Temporals.number(value, type);
      case TEXT -> {
        if (Types.isFacade(type)) {
          throw Unknown.operands();
        }
        yield type.members().isEmpty()
            ? null
            : (value, context) -> Members.number((String) value, type);
      }
      case BYTES, OTHER -> {
        if (!Types.isHexLiteral(type)) {
          throw Unknown.operands();
        }
        yield (value, context) -> Numbers.unsigned(new BigInteger(1, (byte[]) value).longValue());
      }
    };
  }

  /** {@code Long} or {@code BigInteger}, from -2^63 to 2^64-1. */
  static Cast whole(SqlType type) throws SQLException {
    if (type.kind() == Kind.JSON) {
      return json(type, Family.INTEGER, Read::parseWhole);
    }
    Cast number = number(type);
    if (number == null) {
      return Read::parseWhole;
    } else if (Family.of(type).isTemporal()) {
      return (value, context) ->
          Temporals.number(Temporals.round(value, 0), SqlType.of(type.kind()));
    }
    return switch (Family.of(type)) {
      case DECIMAL ->
          (value, context) -> {
            BigDecimal rounded = ((BigDecimal) value).setScale(0, RoundingMode.HALF_UP);
            if (rounded.compareTo(LEAST) < 0 || rounded.compareTo(MOST) > 0) {
              Warnings.truncated("DECIMAL", context);
            }
            return rounded.max(LEAST).min(MOST).longValue();
          };
      case REAL ->
          (value, context) -> {
            if (Math.abs((Double) value) >= 0x1p63) {
              throw Unknown.value("a DOUBLE that is too large for an integer");
            }
            return (long) Math.rint((Double) value);
          };
      default -> number;
    };
  }

  private static Object saturate(Object whole, Context context) {
    return whole instanceof Long ? whole : (Object) Long.MAX_VALUE;
  }

  private static Object parseWhole(Object text, Context context) throws SQLException {
    NumberText number = NumberText.of((String) text, true);
    if (!number.clean() || number.isEmpty() || !ANY_SIGN.holds(number.decimal())) {
      Warnings.truncated("INTEGER", context);
    }
    return ANY_SIGN.value(ANY_SIGN.clamp(number.decimal()));
  }

  /** Of MariaDB's JSON, only JSON_EXTRACT's result gets here. The rest is text by then. */
  private static Cast json(SqlType type, Family family, Cast ofText) throws SQLException {
    if (type.collation() != null && !MariaDbJson.isExtracted(type)) {
      throw Unknown.operands();
    }
    Cast unquoted = MariaDbJson::numberText;
    return type.collation() == null ? JsonValues.number(family) : unquoted.then(ofText);
  }

  private static Cast real(SqlType type) throws SQLException {
    if (type.kind() == Kind.JSON) {
      return json(type, Family.REAL, PARSE_DOUBLE);
    }
    Cast number = number(type);
    if (number == null) {
      return PARSE_DOUBLE;
    }
    return Family.of(type) == Family.REAL ? Cast.SAME : number.then(TO_DOUBLE);
  }

  private static Object parseDouble(Object text, Context context) throws SQLException {
    NumberText number = NumberText.of((String) text, false);
    double real = number.real();
    if (!number.clean() || Double.isInfinite(real)) {
      Warnings.truncated("DOUBLE", context);
    }
    return Double.isInfinite(real) ? Math.copySign(Double.MAX_VALUE, real) : real;
  }

  private static Cast decimal(SqlType type) throws SQLException {
    if (type.kind() == Kind.JSON) {
      return json(type, Family.DECIMAL, decimal(JsonValues.TEXT));
    }
    Cast number = number(type);
    if (number == null) {
      return (text, context) -> {
        NumberText parsed = NumberText.of((String) text, false);
        if (!parsed.clean() || parsed.isEmpty()) {
          Warnings.truncated("DECIMAL", context);
        }
        return bounded(parsed.decimal());
      };
    }
    return switch (Family.of(type)) {
      case DECIMAL -> Cast.SAME;
      case REAL -> (value, context) -> bounded(Decimals.plain(Text.shortest((Double) value)));
      default -> number.then(Numbers.TO_DECIMAL);
    };
  }

  private static BigDecimal bounded(BigDecimal number) throws SQLException {
    if (Numbers.wholeDigits(number) > Types.MAX_DIGITS) {
      throw Unknown.value("a decimal of more than 65 digits");
    }
    return Decimals.fit(number);
  }

  private static Cast text(SqlType type) throws SQLException {
    if (type.kind() == Kind.BIT
        || type.kind() == Kind.OPAQUE
        || (Types.isFacade(type) && !type.kind().isText())) {
      throw Unknown.operands();
    }
    return switch (Family.of(type)) {
      case NULL, TEXT -> Cast.SAME;
      case OTHER -> type.collation() == null ? JsonValues.PRINT : Cast.SAME;
      case BYTES -> (value, context) -> new String((byte[]) value, StandardCharsets.ISO_8859_1);
      case DECIMAL -> (value, context) -> Text.of(BranchDecimal.shown(value, type), type);
      default -> (value, context) -> Text.of(value, type);
    };
  }

  private static Cast bytes(SqlType type) throws SQLException {
    if (type.kind().isBinary()) {
      return Cast.SAME;
    }
    CharacterSet characters = characters(type);
    return text(type).then((value, context) -> characters.encode((String) value));
  }

  /** The character set of a value that is not binary. */
  static CharacterSet characters(SqlType type) throws SQLException {
    CharacterSet characters =
        type.kind().isText() ? CharacterSet.of(type.collation()) : CharacterSet.UTF8MB4;
    if (characters == null) {
      throw Unknown.operands();
    }
    return characters;
  }
}
