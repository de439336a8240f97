package dev.cipolla.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShortValuesTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4, 5, 8, 12})
  void valuesComeBackAndAnyFlippedBitShows(int length) {
    Secret key = new Secret(new byte[ShortValues.KEY]);
    ShortValues writer = new ShortValues(key, length);
    ShortValues reader = new ShortValues(key, length);
    Random random = new Random(length);
    for (int round = 0; round < 3000; round++) {
      byte[] value = new byte[length];
      random.nextBytes(value);
      byte[] cell = writer.encrypt(value);
      assertThat(cell).hasSize(length <= 4 ? 8 : 16);
      assertThat(reader.decrypt(cell)).isEqualTo(value);
      assertThat(reader.decrypt(Arrays.copyOf(cell, cell.length - 1))).isNull();
      cell[round % cell.length] ^= (byte) (1 << random.nextInt(8));
      assertThat(reader.decrypt(cell)).isNull();
    }
  }
}
