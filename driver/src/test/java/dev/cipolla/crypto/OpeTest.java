package dev.cipolla.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpeTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 7, 28, 32, 63, 64, 65, 127, 128, 129, 217, 256})
  void ciphertextsFirstDifferWhereTheNumbersDoAndKeepTheirOrder(int bits) {
    for (Ope.Digit digit : Ope.Digit.values()) {
      check(bits, digit);
    }
  }

  private static void check(int bits, Ope.Digit digit) {
    int bytes = digit.width(1);
    Random random = new Random(bits);
    Ope ope = new Ope(Secret.random().derive("test", Ope.KEY), bits, digit);
    for (int round = 0; round < 4 * bits; round++) {
      int position = round % bits;
      int lower = bits - position - 1;
      BigInteger prefix = new BigInteger(position, random).shiftLeft(lower + 1);
      BigInteger small = prefix.add(new BigInteger(lower, random));
      BigInteger large = prefix.setBit(lower).add(new BigInteger(lower, random));
      byte[] left = ope.encrypt(Words.toBytes(small, (bits + 7) / 8));
      byte[] right = ope.encrypt(Words.toBytes(large, (bits + 7) / 8));

      assertThat(left).hasSize(bytes * bits);
      assertThat(Arrays.compareUnsigned(left, right)).isNegative();
      assertThat(Arrays.mismatch(left, right) / bytes).isEqualTo(position);
      if (lower >= 16) {
        int agreeing = 0;
        for (int i = position + 1; i < position + 17; i++) {
          agreeing += left[bytes * i] == right[bytes * i] ? 1 : 0;
        }
        assertThat(agreeing).as("later digits are unrelated").isLessThan(8);
      }
    }
  }
}
