package dev.cipolla.studies.fhe;

import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the paper computes: each of the four operations, and a payroll of twelve. */
enum Calculation {
  ADDITION("v0 + v1", 18.621, 38.832, 66.096),
  SUBTRACTION("v0 - v1", 18.656, 38.775, 65.222),
  MULTIPLICATION("v0 * v1", 87.942, 405.838, 1055.858),
  DIVISION("FLOOR(v0 / v1)", 316.534, 1311.147, 3299.631),

  /**
   * Pay for the hours, for overtime and a commission, an allowance, and less the tax. The paper
   * says only that it took almost 4.5 hours; we take its width to be 24 bits.
   */
  PAYROLL(
      "FLOOR(v0 * v1 / v2) + FLOOR(v3 * v4 / v5) + FLOOR(v6 * v7 / v8) + v12 - FLOOR(v9 * v10 / v11)",
      0,
      0,
      4.5 * 3600);

  static final List<Integer> PAPER_BITS = List.of(8, 16, 24);
  static final int MOST_OPERANDS = 13;
  static final int SMALL_PAYROLL_BITS = 6;

  /** Minutes and cents an hour, cents and per cent. No product exceeds 24 bits. */
  private static final List<Long> MONTH =
      List.of(
          9600L, 1525L, 60L, 610L, 2287L, 60L, 2_512_345L, 3L, 100L, 354_620L, 27L, 100L, 12_000L);

  private static final List<Long> SMALL_MONTH =
      List.of(9L, 7L, 2L, 5L, 11L, 4L, 19L, 3L, 10L, 29L, 2L, 5L, 6L);

  /** The same in SQL, over columns that hold the operands. */
  final String sql;

  private final List<Double> paperSeconds;

  Calculation(String sql, double eight, double sixteen, double twentyFour) {
    this.sql = sql;
    this.paperSeconds = List.of(eight, sixteen, twentyFour);
  }

  String label() {
    return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
  }

  /** From the paper's Table 2; null where it has no figure. */
  @Nullable Double paperSeconds(int bits) {
    int index = PAPER_BITS.indexOf(bits);
    return index < 0 || paperSeconds.get(index) == 0 ? null : paperSeconds.get(index);
  }

  /** Operands of which no step overflows this width. */
  List<Long> example(int bits) {
    long most = (1L << bits) - 1;
    long root = 1L << (bits / 2);
    return switch (this) {
      case ADDITION, SUBTRACTION -> List.of(most * 5 / 9, most * 3 / 7);
      case MULTIPLICATION -> List.of(root - 3, root - 1);
      case DIVISION -> List.of(most * 8 / 9, root - 3);
      case PAYROLL -> bits == SMALL_PAYROLL_BITS ? SMALL_MONTH : MONTH;
    };
  }

  /** The answer by ordinary arithmetic, for operands that do not overflow. */
  long expected(List<Long> v) {
    return switch (this) {
      case ADDITION -> v.get(0) + v.get(1);
      case SUBTRACTION -> v.get(0) - v.get(1);
      case MULTIPLICATION -> v.get(0) * v.get(1);
      case DIVISION -> v.get(0) / v.get(1);
      case PAYROLL -> {
        java.util.function.IntToLongFunction part = i -> v.get(i) * v.get(i + 1) / v.get(i + 2);
        yield part.applyAsLong(0)
            + part.applyAsLong(3)
            + part.applyAsLong(6)
            + v.get(12)
            - part.applyAsLong(9);
      }
    };
  }

  /** Every operand is an encrypted input, the divisors too. */
  Circuit circuit(int bits) {
    Circuit circuit = new Circuit((this == PAYROLL ? MOST_OPERANDS : 2) * bits);
    Arithmetic gates = new Arithmetic(circuit);
    IntFunction<int[]> v = index -> circuit.input(index, bits);
    IntFunction<int[]> part =
        i -> gates.divide(gates.multiply(v.apply(i), v.apply(i + 1)), v.apply(i + 2));
    return circuit.giving(
        switch (this) {
          case ADDITION -> gates.add(v.apply(0), v.apply(1));
          case SUBTRACTION -> gates.subtract(v.apply(0), v.apply(1));
          case MULTIPLICATION -> gates.multiply(v.apply(0), v.apply(1));
          case DIVISION -> gates.divide(v.apply(0), v.apply(1));
          case PAYROLL ->
              gates.subtract(
                  gates.add(
                      gates.add(gates.add(part.apply(0), part.apply(3)), part.apply(6)),
                      v.apply(12)),
                  part.apply(9));
        });
  }

  /** The operands' bits one after the other, each number's lowest first. */
  static boolean[] bits(List<Long> operands, int bits) {
    boolean[] all = new boolean[operands.size() * bits];
    IntStream.range(0, all.length)
        .forEach(i -> all[i] = (operands.get(i / bits) >> (i % bits) & 1) == 1);
    return all;
  }

  static long number(boolean[] bits) {
    return IntStream.range(0, bits.length).filter(i -> bits[i]).mapToLong(i -> 1L << i).sum();
  }
}
