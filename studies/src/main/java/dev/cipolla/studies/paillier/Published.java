package dev.cipolla.studies.paillier;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tables 4 and 5 of Jost, Lam, Maximov and Smeets, measured on an Intel i7-4600U with GMP. */
final class Published {
  /** Encryptions per second of naive scheme 3, by key length. */
  static final Map<Integer, Double> NAIVE = Map.of(1024, 1898.0, 2048, 522.0, 3072, 269.0);

  /** A table of 2^tableBits entries. The other figures are for keys of 1024 to 4096 bits. */
  private record Setting(
      int tableBits, int factors, List<Double> seconds, List<Integer> perSecond) {}

  private static final List<Setting> SETTINGS =
      List.of(
          new Setting(
              16, 5, List.of(2.55, 5.66, 10.99, 25.16), List.of(190666, 89483, 35929, 35236)),
          new Setting(
              16, 8, List.of(2.56, 5.85, 10.29, 25.51), List.of(116974, 32480, 42100, 26553)),
          new Setting(
              16, 10, List.of(2.68, 5.73, 10.42, 24.99), List.of(108682, 56558, 32978, 23759)),
          new Setting(
              16, 16, List.of(2.67, 5.97, 10.19, 25.66), List.of(70687, 34955, 25287, 17659)),
          new Setting(
              20, 4, List.of(17.93, 42.92, 78.95, 188.13), List.of(205356, 96326, 57793, 12140)),
          new Setting(
              20, 7, List.of(20.62, 43.36, 78.29, 188.94), List.of(121407, 68066, 42382, 23693)),
          new Setting(
              20, 9, List.of(20.58, 43.01, 78.19, 188.29), List.of(98633, 55688, 35953, 17684)),
          new Setting(
              20, 15, List.of(20.31, 43.06, 78.73, 187.00), List.of(62165, 36991, 24269, 17268)));

  private Published() {}

  /** The paper's factor counts for this table size, or else those of its smaller table. */
  static List<Integer> factorCounts(int tableBits) {
    return SETTINGS.stream()
        .filter(s -> s.tableBits == (tableBits == 20 ? 20 : 16))
        .map(Setting::factors)
        .toList();
  }

  static @Nullable Double perSecond(int keyBits, int tableBits, int factors) {
    return find(tableBits, factors)
        .map(s -> (double) s.perSecond.get(keyBits / 1024 - 1))
        .orElse(null);
  }

  static @Nullable Double seconds(int keyBits, int tableBits, int factors) {
    return find(tableBits, factors).map(s -> s.seconds.get(keyBits / 1024 - 1)).orElse(null);
  }

  private static Optional<Setting> find(int tableBits, int factors) {
    return SETTINGS.stream()
        .filter(s -> s.tableBits == tableBits && s.factors == factors)
        .findFirst();
  }
}
