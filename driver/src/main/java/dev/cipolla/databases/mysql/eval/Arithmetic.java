package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.sql.Op;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The arithmetic operators. */
final class Arithmetic {
  private Arithmetic() {}

  static void addTo(Library<MySqlRules> library) {
    library.add(
        "+",
        2,
        2,
        (call, rules) ->
            ring(
                call,
                rules,
                unsigned(call),
                sumDigits(call),
                Types.largestScale(call.types()),
                Math::addExact,
                (a, b) -> Decimals.fit(a.add(b)),
                Double::sum));
    library.add(
        "-",
        2,
        2,
        (call, rules) ->
            ring(
                call,
                rules,
                unsigned(call) && !rules.mode("NO_UNSIGNED_SUBTRACTION"),
                sumDigits(call),
                Types.largestScale(call.types()),
                Math::subtractExact,
                (a, b) -> Decimals.fit(a.subtract(b)),
                (a, b) -> a - b));
    library.add(
        "*",
        2,
        2,
        (call, rules) ->
            ring(
                call,
                rules,
                unsigned(call),
                Types.wholeDigits(call.type(0)) + Types.wholeDigits(call.type(1)),
                call.type(0).scale() + call.type(1).scale(),
                Math::multiplyExact,
                Decimals::multiply,
                (a, b) -> a * b));
    library.add("/", 2, 2, Arithmetic::divide);
    library.add("DIV", 2, 2, Arithmetic::divideWhole);
    library.add("%,MOD", 2, 2, Arithmetic::remainder);
    library.add(Op.NEGATE, 1, 1, Arithmetic::negate);
  }

  @FunctionalInterface
  private interface Exact {
    BigDecimal apply(BigDecimal left, BigDecimal right) throws SQLException;
  }

  private static Family family(Call call) {
    return call.types().stream().map(Family::numeric).max(Comparator.naturalOrder()).orElseThrow();
  }

  private static boolean unsigned(Call call) {
    return Types.isUnsigned(call.type(0)) || Types.isUnsigned(call.type(1));
  }

  private static long sumDigits(Call call) {
    return Math.max(Types.wholeDigits(call.type(0)), Types.wholeDigits(call.type(1))) + 1;
  }

  private static Scalar ring(
      Call call,
      MySqlRules rules,
      boolean unsigned,
      long digits,
      int scale,
      LongBinaryOperator whole,
      Exact exact,
      DoubleBinaryOperator real)
      throws SQLException {
    return switch (family(call)) {
      case INTEGER ->
          call.binary(
              Types.integer(digits, unsigned),
              Read::whole,
              (a, b, context) -> {
                if (a instanceof Long x
                    && b instanceof Long y
                    && x == x.intValue()
                    && y == y.intValue()) {
                  long result = whole.applyAsLong(x, y);
                  if (result >= 0 || !unsigned) {
                    return result;
                  }
                }
                return checked(
                    exact.apply(Numbers.decimal(a), Numbers.decimal(b)).toBigInteger(), unsigned);
              });
      case DECIMAL ->
          call.binary(
              Types.decimal(digits, scale, rules),
              Read.EXACT,
              (a, b, context) -> exact.apply((BigDecimal) a, (BigDecimal) b));
      default ->
          call.binary(
              Types.real(Types.largestScale(call.types())),
              Read.REAL,
              (a, b, context) -> finite(real.applyAsDouble((Double) a, (Double) b)));
    };
  }

  private static Scalar divide(Call call, MySqlRules rules) throws SQLException {
    int increment = rules.environment().divisionScale();
    if (family(call) == Family.REAL) {
      int scale = Types.largestScale(call.types());
      return call.binary(
          Types.real(scale < 0 ? scale : scale + increment),
          Read.REAL,
          (a, b, context) ->
              (Double) b == 0 ? byZero(rules, context) : (Object) finite((Double) a / (Double) b));
    }
    SqlType type =
        Types.decimal(
            Types.wholeDigits(call.type(0)) + call.type(1).scale(),
            call.type(0).scale() + increment,
            rules);
    return call.binary(
        type,
        Read.EXACT,
        (a, b, context) ->
            ((BigDecimal) b).signum() == 0
                ? byZero(rules, context)
                : Decimals.divide((BigDecimal) a, (BigDecimal) b, increment));
  }

  private static Scalar divideWhole(Call call, MySqlRules rules) throws SQLException {
    boolean unsigned = unsigned(call);
    long digits =
        family(call) == Family.REAL
            ? 21
            : Math.min(21, Types.wholeDigits(call.type(0)) + call.type(1).scale());
    return call.binary(
        Types.integer(digits, unsigned),
        Read.EXACT,
        (a, b, context) ->
            ((BigDecimal) b).signum() == 0
                ? byZero(rules, context)
                : checked(
                    ((BigDecimal) a).divide((BigDecimal) b, 0, RoundingMode.DOWN).toBigInteger(),
                    unsigned));
  }

  private static Scalar remainder(Call call, MySqlRules rules) throws SQLException {
    long digits = sumDigits(call) - 1;
    int scale = Types.largestScale(call.types());
    return switch (family(call)) {
      case INTEGER ->
          call.binary(
              Types.integer(digits, Types.isUnsigned(call.type(0))),
              Read::whole,
              (a, b, context) -> {
                if (b.equals(0L)) {
                  return byZero(rules, context);
                }
                return a instanceof Long x && b instanceof Long y
                    ? (Object) (x % y)
                    : Numbers.narrow(Numbers.big(a).remainder(Numbers.big(b)));
              });
      case DECIMAL ->
          call.binary(
              Types.decimal(digits, scale, rules),
              Read.EXACT,
              (a, b, context) -> {
                BigDecimal x = (BigDecimal) a;
                BigDecimal y = (BigDecimal) b;
                return y.signum() == 0
                    ? byZero(rules, context)
                    : x.subtract(x.divide(y, 0, RoundingMode.DOWN).multiply(y));
              });
      default ->
          call.binary(
              Types.real(scale),
              Read.REAL,
              (a, b, context) ->
                  (Double) b == 0 ? byZero(rules, context) : (Object) ((Double) a % (Double) b));
    };
  }

  private static Scalar negate(Call call, MySqlRules rules) throws SQLException {
    SqlType type = call.type(0);
    Family family = Family.of(type);
    if (family == Family.INTEGER && !isLargeConstant(call)) {
      return call.unary(
          Types.integer(Types.wholeDigits(type), false),
          (value, context) ->
              value instanceof Long number && number != Long.MIN_VALUE
                  ? (Object) (-number)
                  : checked(Numbers.big(value).negate(), false));
    } else if (family.isExact()) {
      return call.unary(
          Types.decimal(Types.wholeDigits(type), type.scale(), rules),
          (value, context) -> Numbers.decimal(value).negate());
    }
    return call.strict(Types.real(Types.scale(type)), arguments -> -arguments.real(0), Read.REAL);
  }

  private static boolean isLargeConstant(Call call) {
    return call.type(0).unsigned()
        && call.constant(0) instanceof BigInteger number
        && number.negate().bitLength() >= Long.SIZE;
  }

  static Object checked(BigInteger result, boolean unsigned) throws SQLException {
    if (unsigned
        ? result.signum() < 0 || result.bitLength() > Long.SIZE
        : result.bitLength() >= Long.SIZE) {
      throw Warnings.overflow(unsigned ? "BIGINT UNSIGNED" : "BIGINT");
    }
    return Numbers.narrow(result);
  }

  static double finite(double result) throws SQLException {
    if (!Double.isFinite(result)) {
      throw Warnings.overflow("DOUBLE");
    }
    return result;
  }

  private static @Nullable Object byZero(MySqlRules rules, Context context) throws SQLException {
    return rules.mode("ERROR_FOR_DIVISION_BY_ZERO")
        ? Warnings.nothing(Fault.DIVISION_BY_ZERO.error("Division by 0"), context)
        : null;
  }
}
