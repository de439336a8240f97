package dev.cipolla.studies.order;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.math3.distribution.HypergeometricDistribution;
import org.apache.commons.math3.stat.StatUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BoldyrevaTest {
  private static final int DRAWS = 40_000;

  private final SplittableRandom random = new SplittableRandom(1);

  private static byte[] key(int number) {
    return ByteBuffer.allocate(32).putInt(number).array();
  }

  private double[] draws(long population, long marked, long drawn) {
    return DoubleStream.generate(
            () -> Hypergeometric.sample(population, marked, drawn, random::nextDouble))
        .limit(DRAWS)
        .toArray();
  }

  @ParameterizedTest
  @CsvSource({"2,1,1", "8,8,4", "16,3,8", "64,50,32", "100,10,70", "20000,6000,10000"})
  void drawsFollowTheHypergeometricDistribution(int population, int marked, int drawn) {
    double[] draws = draws(population, marked, drawn);
    HypergeometricDistribution exact = new HypergeometricDistribution(population, marked, drawn);
    for (double k : Arrays.stream(draws).distinct().toArray()) {
      assertThat(Arrays.stream(draws).filter(x -> x <= k).count() / (double) DRAWS)
          .isCloseTo(exact.cumulativeProbability((int) k), within(0.01));
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {2, 1000, 1L << 32})
  void drawsKeepTheirMeanAndVarianceInAHugePopulation(long marked) {
    double[] draws = draws(1L << 62, marked, 1L << 61);
    assertThat(StatUtils.mean(draws))
        .isCloseTo(marked / 2.0, within(4 * Math.sqrt(marked / 4.0 / DRAWS)));
    assertThat(StatUtils.variance(draws)).isCloseTo(marked / 4.0, withinPercentage(3));
  }

  @ParameterizedTest
  @CsvSource({"8,8", "8,9", "8,16", "32,62"})
  void ciphertextsKeepTheOrderAndDecrypt(int plainBits, int cipherBits) {
    Boldyreva scheme = new Boldyreva(key(1), plainBits, cipherBits);
    long end = 1L << plainBits;
    long[] values =
        LongStream.concat(LongStream.of(0, 1, end - 2, end - 1), random.longs(2000, 0, end))
            .distinct()
            .sorted()
            .toArray();
    long[] ciphertexts = Arrays.stream(values).map(scheme::encrypt).toArray();
    assertThat(ciphertexts).isSorted().doesNotHaveDuplicates();
    assertThat(Arrays.stream(ciphertexts).map(scheme::decrypt).toArray()).isEqualTo(values);
  }

  /** There are six increasing functions from two values to four. */
  @Test
  void keysChooseEveryIncreasingFunctionEquallyOften() {
    Map<List<Long>, Long> counts =
        IntStream.range(0, 6000)
            .mapToObj(i -> new Boldyreva(key(i), 1, 2))
            .collect(
                Collectors.groupingBy(
                    scheme -> List.of(scheme.encrypt(0), scheme.encrypt(1)),
                    Collectors.counting()));
    assertThat(counts.values())
        .hasSize(6)
        .allSatisfy(count -> assertThat(count).isBetween(880L, 1120L));
  }

  @Test
  void whatIsNoValueOrNoCiphertextIsRejected() {
    Boldyreva scheme = new Boldyreva(key(1), 32, 62);
    assertThatThrownBy(() -> scheme.encrypt(1L << 32)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> scheme.decrypt(scheme.encrypt(7) + 1))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
