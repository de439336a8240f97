package dev.cipolla.studies.fhe;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The circuits on clear bits, against Java's arithmetic. */
class CalculationTest {
  private static long wrapped(Calculation calculation, long[] v, int bits) {
    long mask = (1L << bits) - 1;
    LongBinaryOperator divide = (a, b) -> b == 0 ? mask : (a & mask) / b;
    java.util.function.IntToLongFunction part = i -> divide.applyAsLong(v[i] * v[i + 1], v[i + 2]);
    return mask
        & switch (calculation) {
          case ADDITION -> v[0] + v[1];
          case SUBTRACTION -> v[0] - v[1];
          case MULTIPLICATION -> v[0] * v[1];
          case DIVISION -> divide.applyAsLong(v[0], v[1]);
          case PAYROLL ->
              part.applyAsLong(0)
                  + part.applyAsLong(3)
                  + part.applyAsLong(6)
                  + v[12]
                  - part.applyAsLong(9);
        };
  }

  private static int operands(Calculation calculation) {
    return calculation.example(24).size();
  }

  private static void check(Calculation calculation, Circuit circuit, long[] v, int bits) {
    long answer =
        Calculation.number(
            circuit.evaluate(Calculation.bits(Arrays.stream(v).boxed().toList(), bits)));
    if (answer != wrapped(calculation, v, bits)) {
      throw new AssertionError(
          calculation + " of " + Arrays.toString(v) + " in " + bits + " bits gave " + answer);
    }
  }

  /** Up to 8 bits for an operation, and 1 bit for the payroll's thirteen operands. */
  @ParameterizedTest
  @EnumSource
  void everyInputOfUpToSixteenBitsGivesTheRightAnswer(Calculation calculation) {
    int count = operands(calculation);
    for (int bits = 1; bits * count <= 16; bits++) {
      int width = bits;
      Circuit circuit = calculation.circuit(width);
      for (long input = 0; input < 1L << (width * count); input++) {
        long all = input;
        check(
            calculation,
            circuit,
            IntStream.range(0, count)
                .mapToLong(i -> all >> (i * width) & ((1L << width) - 1))
                .toArray(),
            width);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void soDoRandomOperandsOfEverySizeAtTheWiderWidths(Calculation calculation) {
    SplittableRandom random = new SplittableRandom(1);
    for (int bits : List.of(2, 6, 16, 24)) {
      Circuit circuit = calculation.circuit(bits);
      for (int i = 0; i < 2000; i++) {
        check(
            calculation,
            circuit,
            IntStream.range(0, operands(calculation))
                .mapToLong(operand -> random.nextLong(1L << random.nextInt(1, bits + 1)))
                .toArray(),
            bits);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void noExampleOverflows(Calculation calculation) {
    for (int bits : calculation == Calculation.PAYROLL ? List.of(6, 24) : Calculation.PAPER_BITS) {
      List<Long> example = calculation.example(bits);
      assertThat(wrapped(calculation, example.stream().mapToLong(Long::longValue).toArray(), bits))
          .isEqualTo(calculation.expected(example))
          .isPositive();
    }
  }

  @Test
  void anAdderHasFiveGatesForEachBitButItsFirstAndLast() {
    assertThat(Calculation.ADDITION.circuit(16).cost()).isEqualTo(2 + 14 * 5 + 2);
  }
}
