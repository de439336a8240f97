package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Range;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Objects;

/** Stores into the numeric column types. */
final class NumberAssignment {
  private static final int FIRST_YEAR = 1901;
  private static final int LAST_YEAR = 2155;

  private NumberAssignment() {}

  static Cast of(SqlType from, Target target) throws SQLException {
    if (from.kind().isBinary() && !Types.isHexLiteral(from) && target.type().kind() != Kind.BIT) {
      // A binary string is stored as the number that it spells.
      Cast ofText = byKind(SqlType.text(Kind.TEXT, from.length(), "latin1_bin"), target);
      return (value, context) ->
          ofText.apply(new String((byte[]) value, StandardCharsets.ISO_8859_1), context);
    }
    Cast usual = byKind(from, target);
    if (!Types.isHexLiteral(from) || target.type().kind() == Kind.BIT) {
      return usual;
    }
    // Elsewhere a long hexadecimal literal is its last eight bytes. Here it is too large.
    byte[] largest =
        ByteBuffer.allocate(Long.BYTES)
            .putLong(target.type().unsigned() ? -1 : Long.MAX_VALUE)
            .array();
    return (value, context) -> {
      if (((byte[]) value).length <= Long.BYTES) {
        return usual.apply(value, context);
      }
      target.outOfRange(context);
      return usual.apply(largest, context);
    };
  }

  private static Cast byKind(SqlType from, Target target) throws SQLException {
    return switch (target.type().kind()) {
      case FLOAT, DOUBLE -> floating(from, target);
      case YEAR -> year(from, target);
      case BIT -> bits(from, target);
      default -> exact(from, target);
    };
  }

  private static Cast exact(SqlType from, Target target) throws SQLException {
    Range range = Range.of(target.type());
    Cast number =
        range.integer() && Family.of(from).isTemporal() ? Read.whole(from) : Read.number(from);
    if (number == null) {
      return (value, context) -> exactOfText((String) value, range, target, context);
    }
    return number.then(
        (value, context) -> {
          if (value instanceof Double real) {
            return store(
                range.integer() ? new BigDecimal(Math.rint(real)) : Text.shortest(real),
                range,
                target,
                context);
          }
          return store(Numbers.decimal(value), range, target, context);
        });
  }

  private static Object exactOfText(String text, Range range, Target target, Context context)
      throws SQLException {
    boolean bareExponent = range.integer() && !target.mariaDb() && text.matches(".*\\d[eE]");
    NumberText number = NumberText.of(bareExponent ? text + "0" : text, false);
    boolean incorrect =
        number.isEmpty() || (!number.clean() && !range.integer() && !target.mariaDb());
    if (incorrect) {
      target.incorrect(range.integer() ? "integer" : "decimal", context);
    } else if (!number.clean() && !range.integer()) {
      target.truncated(context);
    }
    Object stored =
        store(
            range.integer() ? range.round(number.decimal()) : number.decimal(),
            range,
            target,
            context);
    if (!incorrect && !number.clean() && range.integer()) {
      target.truncated(context);
    }
    return stored;
  }

  private static Object store(BigDecimal number, Range range, Target target, Context context)
      throws SQLException {
    BigDecimal rounded = range.round(number);
    if (!range.holds(rounded) || (target.type().unsigned() && number.signum() < 0)) {
      target.outOfRange(context);
      return range.value(range.clamp(rounded));
    }
    if (!range.integer() && rounded.compareTo(number) != 0) {
      target.rounded(context);
    }
    return range.value(rounded);
  }

  private static Cast floating(SqlType from, Target target) throws SQLException {
    Cast real =
        Read.number(from) != null
            ? Read.REAL.from(from)
            : (value, context) -> {
              NumberText number = NumberText.of((String) value, false);
              if (number.isEmpty() && target.mariaDb()) {
                target.incorrect("double", context);
              } else if (Double.isFinite(number.real()) && (!number.clean() || number.isEmpty())) {
                target.truncated(context);
              }
              return number.real();
            };
    SqlType type = target.type();
    double steps = Math.pow(10, type.scale());
    double widest = type.kind() == Kind.FLOAT ? Float.MAX_VALUE : Double.MAX_VALUE;
    double most =
        type.scale() < 0
            ? widest
            : Math.min(widest, Math.pow(10, (double) type.length() - type.scale()) - 1 / steps);
    return real.then(
        (value, context) -> {
          double given = (Double) value;
          double number =
              type.scale() < 0 || Double.isInfinite(given)
                  ? given
                  : Math.floor(given) + Math.rint((given - Math.floor(given)) * steps) / steps;
          if (Math.abs(number) > most || (type.unsigned() && given < 0)) {
            target.outOfRange(context);
            number = type.unsigned() && given < 0 ? 0 : Math.copySign(most, number);
          }
          return type.kind() == Kind.FLOAT ? (double) (float) number : number;
        });
  }

  private static Cast year(SqlType from, Target target) throws SQLException {
    if (Family.of(from) == Family.MOMENT) {
      return (value, context) -> {
        int year = ZeroDates.fields(value).year();
        return year == 0 && value instanceof PartialDate ? 0L : year(year, target, context);
      };
    } else if (from.kind() == Kind.TIME) {
      throw Unknown.conversion(from, target.type());
    }
    Cast whole = exact(from, new Target(SqlType.BIGINT, target.column(), target.mariaDb()));
    return (value, context) -> {
      if (value instanceof String text
          ? !NumberText.of(text, false).clean()
          : value instanceof BigDecimal exact && exact.signum() < 0) {
        throw Unknown.value("a value that is no year" + target.place());
      }
      long year =
          (Long)
              Objects.requireNonNull(
                  value instanceof Double real
                      ? (Object) real.longValue()
                      : whole.apply(value, context));
      // The text '0' is the year 2000, but '0000' and the number 0 are the zero year.
      boolean zero =
          year == 0
              && !(value instanceof String text
                  && text.length() != 4
                  && !NumberText.of(text, false).isEmpty());
      return zero
          ? 0L
          : year(year >= 0 && year < 100 ? MomentText.fullYear(year) : year, target, context);
    };
  }

  private static long year(long year, Target target, Context context) throws SQLException {
    if (year < FIRST_YEAR || year > LAST_YEAR) {
      target.outOfRange(context);
      return 0;
    }
    return year;
  }

  private static Cast bits(SqlType from, Target target) throws SQLException {
    boolean whole = from.kind() == Kind.DECIMAL && from.scale() == 0 && !target.mariaDb();
    if (!Family.of(from).isString() && Family.of(from) != Family.INTEGER && !whole) {
      throw Unknown.conversion(from, target.type());
    }
    Range range = Range.of(target.type());
    Cast number =
        Family.of(from).isString()
            ? Read.BYTES.from(from).then((value, context) -> new BigInteger(1, (byte[]) value))
            : (value, context) -> {
              if (value instanceof BigDecimal decimal && !range.holds(decimal)) {
                throw Unknown.value("a DECIMAL that does not fit" + target.place());
              }
              return Numbers.unsigned(((Number) value).longValue());
            };
    return number.then(
        (value, context) -> {
          if (!range.holds(Numbers.decimal(value))) {
            target.tooLong(context);
          }
          return range.value(range.clamp(Numbers.decimal(value)));
        });
  }
}
