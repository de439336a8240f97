package dev.cipolla.studies.paillier;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Powers of a fixed base, from a table with a row for each digit of the exponent. */
final class Powers {
  private final Ring ring;
  private final int digitBits;
  private final BigInteger[][] rows;

  Powers(Ring ring, BigInteger base, int exponentBits, int digitBits) {
    this.ring = ring;
    this.digitBits = digitBits;
    rows =
        IntStream.range(0, (exponentBits + digitBits - 1) / digitBits)
            .parallel()
            .mapToObj(digit -> row(ring.power(base, ONE.shiftLeft(digit * digitBits))))
            .toArray(BigInteger[][]::new);
  }

  BigInteger of(BigInteger exponent) {
    int mask = (1 << digitBits) - 1;
    BigInteger product = rows[0][exponent.intValue() & mask];
    for (int i = 1; i < rows.length; i++) {
      product = ring.times(product, rows[i][exponent.shiftRight(i * digitBits).intValue() & mask]);
    }
    return product;
  }

  private BigInteger[] row(BigInteger base) {
    return Stream.iterate(ONE, power -> ring.times(power, base))
        .limit(1 << digitBits)
        .toArray(BigInteger[]::new);
  }
}
