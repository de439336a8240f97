package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** The operators and functions on numbers. */
final class PgArithmetic {
  static final Cast.Reader REAL = from -> PgCasts.implicit(from, PgTypes.FLOAT8);
  static final Cast.Reader INTEGER = from -> PgCasts.implicit(from, PgTypes.INT4);
  static final Cast.Reader EXACT =
      from -> PgCasts.implicit(from, PgTypes.NUMERIC).then(PgCasts.DECIMAL);

  /** A quotient has at least so many significant digits. */
  private static final int SIGNIFICANT = 16;

  private static final int LONGEST_SCALE = 1000;

  private PgArithmetic() {}

  static void addTo(Library<PgRules> library) {
    library.add(
        "+,-,*,/,%,MOD", 1, 2, (call, rules) -> call.size() == 1 ? signed(call) : operator(call));
    library.add(Op.NEGATE + ",ABS,@", 1, 1, (call, rules) -> signed(call));
    library.add("&,|,#", 2, 2, (call, rules) -> bits(call));
    library.add("ROUND,TRUNC,CEIL,CEILING,FLOOR,SIGN", 1, 2, (call, rules) -> rounding(call));
    library.add(
        "DIV",
        2,
        2,
        (call, rules) ->
            call.binary(
                PgTypes.NUMERIC,
                EXACT,
                (a, b, context) ->
                    ((BigDecimal) a).divide(divisor((BigDecimal) b), 0, RoundingMode.DOWN)));
    library.add("SQRT", 1, 1, (call, rules) -> root(call));
    library.add("POWER,POW,^", 2, 2, (call, rules) -> power(call));
    library.add("PI", 0, 0, (call, rules) -> call.strict(PgTypes.FLOAT8, none -> Math.PI));
    library.add("RANDOM", 0, 0, (call, rules) -> new Scalar(PgTypes.FLOAT8, null, false));
  }

  private static Scalar operator(Call call) throws SQLException {
    if (call.types().stream().anyMatch(PgTypes::isTemporal)) {
      return PgDates.operator(call);
    } else if (call.type(0).equals(PgTypes.JSONB) && call.name().equals("-")) {
      return PgJson.without(call);
    }
    SqlType type = resultOf(call);
    char operator = call.name().equals("MOD") ? '%' : call.name().charAt(0);
    if (type.kind().isInteger()) {
      return call.binary(
          type,
          from -> PgCasts.implicit(from, type),
          (a, b, context) -> PgCasts.checked(whole(operator, (Long) a, (Long) b), type));
    } else if (type.kind() == Kind.DECIMAL) {
      return call.binary(
          type, EXACT, (a, b, context) -> exact(operator, (BigDecimal) a, (BigDecimal) b));
    } else if (operator == '%') {
      throw PgErrors.noOperator("%", call.types());
    }
    return call.binary(
        type,
        from -> PgCasts.implicit(from, type),
        (a, b, context) -> floating(operator, (Double) a, (Double) b, type));
  }

  private static SqlType resultOf(Call call) throws SQLException {
    List<SqlType> known =
        call.types().stream().filter(type -> !PgTypes.isOpen(type)).map(PgTypes::bare).toList();
    if (known.isEmpty()) {
      throw Unknown.operands();
    } else if (!known.stream().allMatch(PgTypes::isNumber)) {
      throw PgErrors.noOperator(call.name(), call.types());
    }
    SqlType widest =
        Collections.max(
            known, Comparator.comparingInt(type -> PgCasts.NUMBERS.indexOf(type.kind())));
    return widest.kind() == Kind.FLOAT && !known.stream().allMatch(widest::equals)
        ? PgTypes.FLOAT8
        : widest;
  }

  private static long whole(char operator, long a, long b) throws SQLException {
    if (b == 0 && (operator == '/' || operator == '%')) {
      throw PgErrors.divisionByZero();
    }
    try {
      return switch (operator) {
        case '+' -> Math.addExact(a, b);
        case '-' -> Math.subtractExact(a, b);
        case '*' -> Math.multiplyExact(a, b);
        case '/' -> b == -1 ? Math.negateExact(a) : a / b;
        default -> a % b;
      };
    } catch (ArithmeticException overflow) {
      throw PgErrors.outOfRange(PgTypes.INT8);
    }
  }

  private static BigDecimal exact(char operator, BigDecimal a, BigDecimal b) throws SQLException {
    return switch (operator) {
      case '+' -> a.add(b);
      case '-' -> a.subtract(b);
      case '*' -> {
        if (a.precision() + b.precision() + a.scale() + b.scale() > 16 * LONGEST_SCALE) {
          throw Unknown.value("a number of this many digits");
        }
        yield a.multiply(b);
      }
      case '/' -> divide(a, b);
      default -> a.remainder(divisor(b)).setScale(Math.max(a.scale(), b.scale()));
    };
  }

  private static BigDecimal divisor(BigDecimal number) throws SQLException {
    if (number.signum() == 0) {
      throw PgErrors.divisionByZero();
    }
    return number;
  }

  /**
   * The server guesses the size of a quotient from its operands' first digits to the base 10,000.
   */
  static BigDecimal divide(BigDecimal a, BigDecimal b) throws SQLException {
    int weight = weight(a) - weight(divisor(b)) - (firstDigit(a) <= firstDigit(b) ? 1 : 0);
    int scale = Math.max(Math.max(SIGNIFICANT - 4 * weight, 0), Math.max(a.scale(), b.scale()));
    return a.divide(b, Math.min(scale, LONGEST_SCALE), RoundingMode.HALF_UP);
  }

  private static int weight(BigDecimal number) {
    return number.signum() == 0 ? 0 : Math.floorDiv(number.precision() - number.scale() - 1, 4);
  }

  private static int firstDigit(BigDecimal number) {
    return number.abs().movePointLeft(4 * weight(number)).intValue();
  }

  static double floating(char operator, double a, double b, SqlType type) throws SQLException {
    if (operator == '/' && b == 0 && !Double.isNaN(a)) {
      throw PgErrors.divisionByZero();
    }
    double wide =
        switch (operator) {
          case '+' -> a + b;
          case '-' -> a - b;
          case '*' -> a * b;
          default -> a / b;
        };
    double result = type.kind() == Kind.FLOAT ? (float) wide : wide;
    boolean vanished =
        result == 0
            && a != 0
            && ((operator == '*' && b != 0) || (operator == '/' && !Double.isInfinite(b)));
    if (vanished || (Double.isInfinite(result) && Double.isFinite(a) && Double.isFinite(b))) {
      throw PgErrors.outOfRange(type);
    }
    return result;
  }

  private static Scalar signed(Call call) throws SQLException {
    boolean negates = call.name().equals(Op.NEGATE);
    boolean absolute = call.name().equals("ABS") || call.name().equals("@");
    if (call.type(0).kind() == Kind.INTERVAL && negates) {
      return call.unary(PgTypes.INTERVAL, (value, context) -> ((Interval) value).negated());
    } else if (!PgTypes.isNumber(call.type(0))
        || !(negates || absolute || call.name().equals("+"))) {
      throw Unknown.operands();
    }
    SqlType type = PgTypes.bare(call.type(0));
    return call.unary(
        type,
        (value, context) -> {
          if (value instanceof Long number) {
            return negates || (absolute && number < 0)
                ? PgCasts.checked(whole('-', 0, number), type)
                : number;
          } else if (value instanceof Double number) {
            return negates ? -number : absolute ? Math.abs(number) : number;
          }
          return negates
              ? ((BigDecimal) value).negate()
              : absolute ? ((BigDecimal) value).abs() : value;
        });
  }

  private static Scalar bits(Call call) throws SQLException {
    if (!call.types().stream().allMatch(type -> type.kind().isInteger())) {
      throw Unknown.operands();
    }
    return call.binary(
        resultOf(call),
        from -> Cast.SAME,
        (a, b, context) ->
            switch (call.name()) {
              case "&" -> (Long) a & (Long) b;
              case "|" -> (Long) a | (Long) b;
              default -> (Long) a ^ (Long) b;
            });
  }

  /** An integer alone is rounded as a double. */
  private static Scalar rounding(Call call) throws SQLException {
    String name = call.name();
    RoundingMode mode =
        switch (name) {
          case "ROUND" -> RoundingMode.HALF_UP;
          case "TRUNC" -> RoundingMode.DOWN;
          case "FLOOR" -> RoundingMode.FLOOR;
          default -> RoundingMode.CEILING;
        };
    if (call.size() == 2
        && (PgTypes.isFloat(call.type(0)) || !(name.equals("ROUND") || name.equals("TRUNC")))) {
      throw PgErrors.noOperator(name, call.types());
    } else if (call.size() == 2 || call.type(0).kind() == Kind.DECIMAL) {
      return call.strict(
          PgTypes.NUMERIC,
          given -> {
            long scale = given.integer(1, 0);
            if (Math.abs(scale) > LONGEST_SCALE) {
              throw Unknown.value("a number of this many digits");
            }
            return name.equals("SIGN")
                ? BigDecimal.valueOf(given.decimal(0).signum())
                : given.decimal(0).setScale((int) scale, mode).setScale((int) Math.max(0, scale));
          },
          EXACT,
          INTEGER);
    }
    DoubleUnaryOperator function =
        switch (name) {
          case "ROUND" -> Math::rint;
          case "TRUNC" -> number -> number < 0 ? Math.ceil(number) : Math.floor(number);
          case "FLOOR" -> Math::floor;
          case "SIGN" -> number -> number > 0 ? 1 : number < 0 ? -1 : 0;
          default -> Math::ceil;
        };
    return call.strict(PgTypes.FLOAT8, given -> function.applyAsDouble(given.real(0)), REAL);
  }

  private static Scalar root(Call call) throws SQLException {
    boolean exact = call.type(0).kind() == Kind.DECIMAL;
    return call.strict(
        exact ? PgTypes.NUMERIC : PgTypes.FLOAT8,
        given -> {
          if (exact ? given.decimal(0).signum() < 0 : given.real(0) < 0) {
            throw PgErrors.of("2201F", "cannot take square root of a negative number");
          }
          return exact
              ? root(
                  given.decimal(0),
                  Math.max(
                      Math.max(SIGNIFICANT - 2 * weight(given.decimal(0)) - 1, 0),
                      given.decimal(0).scale()))
              : (Object) Math.sqrt(given.real(0));
        },
        exact ? EXACT : REAL);
  }

  static BigDecimal root(BigDecimal number, int scale) {
    BigInteger digits = number.movePointRight(2 * scale + 2).toBigInteger().sqrt();
    return new BigDecimal(digits, scale + 1).setScale(scale, RoundingMode.HALF_UP);
  }

  /** Only whole powers of doubles, for which the exact result can be rounded. */
  private static Scalar power(Call call) throws SQLException {
    if (call.types().stream().noneMatch(PgTypes::isFloat)
        && call.types().stream().anyMatch(type -> type.kind() == Kind.DECIMAL)) {
      throw Unknown.operands();
    }
    return call.strict(
        PgTypes.FLOAT8,
        given -> {
          double base = given.real(0);
          double exponent = given.real(1);
          if (!Double.isFinite(base)
              || exponent != Math.rint(exponent)
              || exponent < 0
              || exponent > 64) {
            throw Unknown.value("a power whose exponent is not a whole number from 0 to 64");
          }
          return base == 0
              ? Math.pow(base, exponent)
              : PgCasts.implicit(PgTypes.NUMERIC, PgTypes.FLOAT8)
                  .apply(new BigDecimal(base).pow((int) exponent), given.context());
        },
        REAL);
  }
}
