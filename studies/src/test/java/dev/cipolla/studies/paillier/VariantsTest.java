package dev.cipolla.studies.paillier;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.jmeter.method.RunFailure;
import java.math.BigInteger;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VariantsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void everyVariantIsRandomisedAndAddsWithEveryOther(int scheme) {
    PaillierKey key = new PaillierKey(scheme, 512);
    Variants variants = new Variants(key);
    Variants.Tabled tabled = variants.withPowers();
    Supplier<Variants.Pair> products = tabled.productsOf(tabled.noiseTable(8, () -> {}), 8);
    SplittableRandom random = new SplittableRandom(1);
    BigInteger product = ONE;
    long sum = 0;
    for (UnaryOperator<BigInteger> encrypt :
        List.of(
            variants.naive(),
            variants.reducedModuli(),
            tabled.using(tabled::freshNoise),
            tabled.using(products),
            tabled.burst(products, 10))) {
      for (long message : new long[] {0, 0xffff, 0x10000, 0xffffffffL, random.nextLong(1L << 32)}) {
        BigInteger ciphertext = encrypt.apply(BigInteger.valueOf(message));
        assertThat(key.decrypt(ciphertext)).isEqualTo(message);
        assertThat(encrypt.apply(BigInteger.valueOf(message))).isNotEqualTo(ciphertext);
        product = product.multiply(ciphertext).mod(key.n().pow(2));
        sum += message;
      }
    }
    assertThat(key.n().bitLength()).isEqualTo(512);
    assertThat(key.decrypt(product)).isEqualTo(sum);
  }

  @Test
  void aVariantWithoutNoiseOrWithAWrongValueIsNotTimed() {
    PaillierKey key = new PaillierKey(3, 512);
    UnaryOperator<BigInteger> right = new Variants(key).naive();
    for (UnaryOperator<BigInteger> wrong :
        List.<UnaryOperator<BigInteger>>of(
            m -> key.ring().power(key.g(), m), m -> right.apply(m.clearBit(31)))) {
      assertThatThrownBy(
              () -> PaillierStudy.check("broken", wrong, key::decrypt, key.ring().modulus()))
          .isInstanceOf(RunFailure.class)
          .hasMessageContaining("broken");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "16,5,73",
    "16,8,113",
    "16,10,138",
    "16,16,212",
    "20,4,75",
    "20,7,128",
    "20,9,162",
    "20,15,260"
  })
  void theChanceOfGuessingNoiseIsThePapers(int tableBits, int factors, int bits) {
    Strength strength = Strength.of(3072, 160).withNoiseTable(tableBits, factors);
    assertThat(strength.noise()).isEqualTo(bits);
    assertThat(strength.bits()).isEqualTo(Math.min(80, bits));
  }
}
