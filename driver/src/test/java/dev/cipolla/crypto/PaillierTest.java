package dev.cipolla.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PaillierTest {
  private static final Paillier KEY = Paillier.generate();
  private static final byte[] MODULUS = KEY.modulus();

  @Test
  void addsNumbersOfEitherSign() {
    Random random = new Random(1999);
    BigInteger sum = BigInteger.ZERO;
    byte[] product = KEY.encrypt(sum);
    for (int i = 0; i < 60; i++) {
      BigInteger number = new BigInteger(4 * i, random);
      number = random.nextBoolean() ? number : number.negate();
      sum = sum.add(number);
      product = H2Functions.add(product, KEY.encrypt(number), MODULUS);
      assertThat(KEY.decrypt(product)).isEqualTo(sum);
    }
    assertThat(Paillier.of(KEY.key()).decrypt(product)).isEqualTo(sum);
  }

  @Test
  void sumsTrillionsOfTheWidestDecimalsExactly() {
    BigInteger number = BigInteger.TEN.pow(65).subtract(BigInteger.ONE).negate();
    byte[] product = KEY.encrypt(number);
    for (int i = 0; i < 42; i++) {
      product = H2Functions.add(product, product, MODULUS);
    }
    assertThat(KEY.decrypt(product)).isEqualTo(number.shiftLeft(42));
  }

  @Test
  void isRandomisedModuloBothPrimes() {
    BigInteger square = new BigInteger(1, MODULUS);
    assertThat(square.sqrt().bitLength()).isEqualTo(3072);
    BigInteger first = new BigInteger(1, KEY.encrypt(BigInteger.TEN));
    BigInteger second = new BigInteger(1, KEY.encrypt(BigInteger.TEN));
    assertThat(first.subtract(second).gcd(square)).isOne();
    assertThat(first).isLessThan(square);
  }

  @Test
  void bothHalvesOfACiphertextHoldTheNumber() {
    byte[] key = KEY.key().reveal();
    int half = key.length / 2;
    byte[] swapped = ByteBuffer.allocate(key.length).put(key, half, half).put(key, 0, half).array();
    BigInteger number = BigInteger.valueOf(-123_456);
    assertThat(Paillier.of(new Secret(swapped)).decrypt(KEY.encrypt(number))).isEqualTo(number);
  }

  @Test
  void rejectsGarbageAndSumsThatCouldWrap() {
    byte[] cell = KEY.encrypt(BigInteger.TEN);
    cell[100] ^= 1;
    assertThat(KEY.decrypt(cell)).isNull();
    assertThat(KEY.decrypt(new byte[0])).isNull();
    assertThat(KEY.decrypt(KEY.encrypt(BigInteger.ONE.shiftLeft(1600)))).isNull();
  }

  @Test
  void h2AddsCellsAndSkipsNulls() throws Exception {
    try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:")) {
      h2.createStatement()
          .execute("CREATE AGGREGATE TOTAL FOR 'dev.cipolla.crypto.H2Functions$Sum'");
      PreparedStatement query =
          h2.prepareStatement(
              "SELECT TOTAL(c, ?1), TOTAL(c, ?1) FILTER (WHERE c IS NULL) FROM (VALUES"
                  + " CAST(?2 AS VARBINARY), NULL, CAST(?3 AS VARBINARY)) t(c)");
      query.setBytes(1, MODULUS);
      query.setBytes(2, KEY.encrypt(BigInteger.valueOf(40)));
      query.setBytes(3, KEY.encrypt(BigInteger.valueOf(-42)));
      ResultSet rows = query.executeQuery();
      rows.next();
      assertThat(KEY.decrypt(rows.getBytes(1))).isEqualTo(-2);
      assertThat(rows.getBytes(2)).isNull();
    }
    assertThat(H2Functions.add(null, MODULUS, MODULUS)).isNull();
  }
}
