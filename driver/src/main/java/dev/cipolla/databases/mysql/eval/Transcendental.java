package dev.cipolla.databases.mysql.eval;

import java.math.BigDecimal;
import java.math.MathContext;

/**
 * EXP, LN and POW, rounded correctly. Java's own may be off by the last bit, while the C library
 * that the server uses on Linux almost never is.
 */
final class Transcendental {
  private static final MathContext DIGITS = new MathContext(32);
  private static final BigDecimal NEGLIGIBLE = new BigDecimal("1e-30");
  private static final BigDecimal LN2 = new BigDecimal("0.6931471805599453094172321214581765681");

  private Transcendental() {}

  static double exp(double x) {
    double rough = Math.exp(x);
    return isExtreme(rough) ? rough : toDouble(exp(new BigDecimal(x, DIGITS)));
  }

  /** The argument is positive. */
  static double log(double x) {
    return toDouble(ln(x));
  }

  static double log2(double x) {
    return toDouble(ln(x).divide(LN2, DIGITS));
  }

  /** Not rounded correctly, but in the steps of the GNU C library, which splits log10(2) in two. */
  static double log10(double x) {
    int twos = Math.getExponent(x) + (x < 1 ? 1 : 0);
    double rest =
        twos * 3.69423907715893078616e-13 + 4.34294481903251816668e-01 * log(Math.scalb(x, -twos));
    return rest + twos * 3.01029995663611771306e-01;
  }

  static double pow(double base, double exponent) {
    double rough = Math.pow(base, exponent);
    if (isExtreme(rough) || base == 0 || exponent == 2 || exponent == 1) {
      return rough;
    }
    BigDecimal power =
        exponent == (int) exponent && Math.abs(exponent) <= 1024
            ? new BigDecimal(Math.abs(base)).pow((int) exponent, DIGITS)
            : exp(ln(Math.abs(base)).multiply(new BigDecimal(exponent), DIGITS));
    return Math.copySign(toDouble(power), rough);
  }

  private static boolean isExtreme(double rough) {
    return rough == 0 || !Double.isFinite(rough);
  }

  private static double toDouble(BigDecimal number) {
    return Double.parseDouble(number.toString());
  }

  /** Corrects Java's logarithm y by the series of ln(x / e^y), which is close to zero. */
  private static BigDecimal ln(double x) {
    BigDecimal rough = new BigDecimal(Math.log(x), DIGITS);
    BigDecimal error = new BigDecimal(x).divide(exp(rough), DIGITS).subtract(BigDecimal.ONE);
    return rough.add(error).subtract(error.multiply(error).divide(BigDecimal.valueOf(2)), DIGITS);
  }

  /** Takes out a power of two, and sums the series for the rest. */
  private static BigDecimal exp(BigDecimal x) {
    int twos = (int) Math.round(x.doubleValue() / LN2.doubleValue());
    BigDecimal rest = x.subtract(LN2.multiply(BigDecimal.valueOf(twos)), DIGITS);
    BigDecimal sum = BigDecimal.ONE;
    BigDecimal term = BigDecimal.ONE;
    for (int n = 1; term.abs().compareTo(NEGLIGIBLE) > 0; n++) {
      term = term.multiply(rest).divide(BigDecimal.valueOf(n), DIGITS);
      sum = sum.add(term, DIGITS);
    }
    return sum.multiply(BigDecimal.valueOf(2).pow(twos, DIGITS), DIGITS);
  }
}
