package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Unknown;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The circular functions, rounded correctly for the reason that {@link Transcendental} gives. */
final class Trigonometry {
  private static final MathContext DIGITS = new MathContext(60);
  private static final BigDecimal PI =
      new BigDecimal(
          "3.14159265358979323846264338327950288419716939937510582097494459230781640629");

  /** Past this the digits of {@link #PI} do not find the angle's place on the circle. */
  private static final double LARGEST_ANGLE = 1e22;

  /** An angle's sine and cosine. */
  private record Point(BigDecimal sine, BigDecimal cosine) {}

  private Trigonometry() {}

  static void addTo(Library<MySqlRules> library) {
    add(library, "SIN", 1, a -> a.real(0) == 0 ? a.real(0) : round(point(a.real(0)).sine));
    add(library, "COS", 1, a -> round(point(a.real(0)).cosine));
    add(library, "TAN", 1, a -> tan(a.real(0)));
    add(library, "COT", 1, a -> Arithmetic.finite(1 / tan(a.real(0))));
    add(library, "ASIN", 1, a -> arc(a.real(0), true));
    add(library, "ACOS", 1, a -> arc(a.real(0), false));
    add(
        library,
        "ATAN,ATAN2",
        2,
        a -> {
          double x = a.size() > 1 ? a.real(1) : 1;
          return angle(new BigDecimal(a.real(0)), new BigDecimal(x), Math.atan2(a.real(0), x));
        });
  }

  private static void add(
      Library<MySqlRules> library, String names, int most, Arguments.Body body) {
    library.add(names, 1, most, (call, rules) -> call.strict(Types.DOUBLE, body, Read.REAL));
  }

  private static double tan(double angle) throws SQLException {
    Point point = point(angle);
    return angle == 0 ? angle : round(point.sine.divide(point.cosine, DIGITS));
  }

  private static @Nullable Object arc(double side, boolean isSine) throws SQLException {
    if (Math.abs(side) > 1) {
      return null;
    }
    BigDecimal own = new BigDecimal(side, DIGITS);
    BigDecimal other = BigDecimal.ONE.subtract(own.multiply(own), DIGITS).sqrt(DIGITS);
    return isSine ? angle(own, other, Math.asin(side)) : angle(other, own, Math.acos(side));
  }

  /** Corrects Java's rough angle of (x, y) by the tangent of what is left, which is tiny. */
  private static double angle(BigDecimal y, BigDecimal x, double rough) throws SQLException {
    if (rough == 0 || y.signum() == 0) {
      return rough;
    }
    Point near = point(rough);
    BigDecimal across = y.multiply(near.cosine, DIGITS).subtract(x.multiply(near.sine, DIGITS));
    BigDecimal along = x.multiply(near.cosine, DIGITS).add(y.multiply(near.sine, DIGITS));
    return round(new BigDecimal(rough).add(across.divide(along, DIGITS)));
  }

  /** Sums the series of e to the power ix, whose terms go to the cosine and the sine in turn. */
  private static Point point(double angle) throws SQLException {
    if (Math.abs(angle) > LARGEST_ANGLE) {
      throw Unknown.value("an angle of more than 1e22");
    }
    BigDecimal exact = new BigDecimal(angle);
    BigDecimal turns = exact.divide(PI.add(PI), 0, RoundingMode.HALF_EVEN);
    BigDecimal rest = exact.subtract(turns.multiply(PI.add(PI)), DIGITS);
    BigDecimal[] sums = {BigDecimal.ONE, BigDecimal.ZERO};
    BigDecimal term = BigDecimal.ONE;
    for (int n = 1; n == 1 || term.abs().doubleValue() > 1e-55; n++) {
      term = term.multiply(rest, DIGITS).divide(BigDecimal.valueOf(n % 2 == 0 ? -n : n), DIGITS);
      sums[n % 2] = sums[n % 2].add(term, DIGITS);
    }
    return new Point(sums[1], sums[0]);
  }

  private static double round(BigDecimal number) {
    return Double.parseDouble(number.toString());
  }
}
