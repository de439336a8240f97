package dev.cipolla.exec;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExternalSortTest {
  @ParameterizedTest
  @ValueSource(longs = {500, 50_000, 1L << 30})
  void rowsComeInTheOrderOfTheirKeysAndRanks(long memory) throws SQLException {
    Random random = new Random(1);
    List<Integer> added = new ArrayList<>();
    List<Object> sorted = new ArrayList<>();
    try (ExternalSort sort = new ExternalSort(memory)) {
      for (int rank = 0; rank < 5000; rank++) {
        int key = random.nextInt(256);
        added.add(key * 10_000 + rank);
        sort.add(new byte[] {(byte) key}, rank, new Object[] {key * 10_000 + rank, null});
      }
      sort.forEach(row -> sorted.add(row[0]));
    }
    assertThat(sorted).isEqualTo(added.stream().sorted().toList());
  }
}
