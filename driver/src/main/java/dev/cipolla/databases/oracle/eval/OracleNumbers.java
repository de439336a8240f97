package dev.cipolla.databases.oracle.eval;

import dev.cipolla.databases.oracle.OracleTypes;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.sql.Op;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** NUMBER's arithmetic and functions. */
final class OracleNumbers {
  private static final int DIGITS = 40;
  private static final int MOST_WHOLE_DIGITS = 126;
  private static final int LEAST_WHOLE_DIGITS = -129;

  private OracleNumbers() {}

  /** A NUMBER has twenty digits of base 100, aligned on the point, and no trailing zeros. */
  static BigDecimal fit(BigDecimal number) throws SQLException {
    int whole = Numbers.wholeDigits(number);
    if (whole > MOST_WHOLE_DIGITS) {
      throw Fault.OVERFLOW.error("numeric overflow");
    } else if (whole < LEAST_WHOLE_DIGITS) {
      return BigDecimal.ZERO;
    }
    BigDecimal rounded = number.round(new MathContext(DIGITS - (whole & 1))).stripTrailingZeros();
    return rounded.scale() < 0 ? rounded.setScale(0) : rounded;
  }

  static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) throws SQLException {
    if (divisor.signum() == 0) {
      throw Fault.DIVISION_BY_ZERO.error("divisor is equal to zero");
    }
    return fit(dividend.divide(divisor, new MathContext(DIGITS + 2, RoundingMode.DOWN)));
  }

  static void addTo(Library<OracleRules> library) {
    library.add(
        "+",
        2,
        2,
        (call, rules) ->
            OracleDates.isAmong(call)
                ? OracleDates.plus(call, rules)
                : binary(call, rules, BigDecimal::add));
    library.add(
        "-",
        2,
        2,
        (call, rules) ->
            OracleDates.isAmong(call)
                ? OracleDates.minus(call, rules)
                : binary(call, rules, BigDecimal::subtract));
    library.add("*", 2, 2, (call, rules) -> binary(call, rules, BigDecimal::multiply));
    library.add("/", 2, 2, OracleNumbers::quotient);
    library.add("%", 2, 2, OracleNumbers::remainder);
    unary(library, Op.NEGATE, BigDecimal::negate);
    unary(library, "ABS", BigDecimal::abs);
    unary(library, "SIGN", number -> BigDecimal.valueOf(number.signum()));
    unary(library, "CEIL", number -> number.setScale(0, RoundingMode.CEILING));
    unary(library, "FLOOR", number -> number.setScale(0, RoundingMode.FLOOR));
    unary(library, "TO_NUMBER", number -> number);
    library.add("ROUND", 1, 2, (call, rules) -> rounded(call, rules, RoundingMode.HALF_UP));
    library.add(
        "TRUNC",
        1,
        2,
        (call, rules) ->
            OracleDates.isAmong(call)
                ? OracleDates.truncated(call, rules)
                : rounded(call, rules, RoundingMode.DOWN));
    library.add("POWER", 2, 2, OracleNumbers::power);
  }

  private static void unary(
      Library<OracleRules> library, String name, UnaryOperator<BigDecimal> operator) {
    library.add(
        name,
        1,
        1,
        (call, rules) ->
            call.strict(
                OracleTypes.NUMBER,
                arguments -> fit(operator.apply(arguments.decimal(0))),
                rules.casts()::number));
  }

  private static Scalar binary(Call call, OracleRules rules, BinaryOperator<BigDecimal> operator)
      throws SQLException {
    return call.binary(
        OracleTypes.NUMBER,
        rules.casts()::number,
        (a, b, context) -> fit(operator.apply((BigDecimal) a, (BigDecimal) b)));
  }

  private static Scalar quotient(Call call, OracleRules rules) throws SQLException {
    // H2 drops the fraction when it divides integers.
    if (rules.nls().h2() && call.types().stream().allMatch(type -> type.kind().isInteger())) {
      throw Unknown.operands();
    }
    return call.binary(
        OracleTypes.NUMBER,
        rules.casts()::number,
        (a, b, context) -> divide((BigDecimal) a, (BigDecimal) b));
  }

  private static Scalar remainder(Call call, OracleRules rules) throws SQLException {
    // H2 rounds the remainder to the divisor's type.
    if (rules.nls().h2() && call.type(0).scale() != 0 && call.type(1).kind().isInteger()) {
      throw Unknown.operands();
    }
    return binary(call, rules, (a, b) -> b.signum() == 0 ? a : a.remainder(b));
  }

  private static Scalar rounded(Call call, OracleRules rules, RoundingMode mode)
      throws SQLException {
    return call.strict(
        OracleTypes.NUMBER,
        arguments -> {
          long digits =
              Math.max(
                  -2 * MOST_WHOLE_DIGITS, Math.min(arguments.integer(1, 0), 2 * MOST_WHOLE_DIGITS));
          return fit(arguments.decimal(0).setScale((int) digits, mode));
        },
        rules.casts()::number,
        rules.casts()::whole);
  }

  /** Oracle approximates the other powers, in digits that are not documented. */
  private static Scalar power(Call call, OracleRules rules) throws SQLException {
    return call.strict(
        OracleTypes.NUMBER,
        arguments -> {
          BigDecimal base = fit(arguments.decimal(0));
          BigDecimal exponent = fit(arguments.decimal(1));
          boolean small =
              exponent.scale() == 0 && exponent.signum() >= 0 && exponent.precision() <= 3;
          BigDecimal result = small ? base.pow(exponent.intValue()) : null;
          if (result == null || result.stripTrailingZeros().precision() > OracleTypes.DIGITS) {
            throw Unknown.value("a power that is not exact in 38 digits");
          }
          return fit(result);
        },
        rules.casts()::number);
  }
}
