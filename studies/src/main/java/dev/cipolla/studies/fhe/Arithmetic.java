package dev.cipolla.studies.fhe;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The schoolbook circuits for unsigned numbers, the lowest bit first. A result has its operands'
 * width, and wraps around.
 */
record Arithmetic(Circuit circuit) {
  int[] add(int[] a, int[] b) {
    return Arrays.copyOf(sum(a, b, Circuit.ZERO), a.length);
  }

  int[] subtract(int[] a, int[] b) {
    return Arrays.copyOf(difference(a, b), a.length);
  }

  int[] multiply(int[] a, int[] b) {
    int[] product = new int[a.length];
    for (int row = 0; row < b.length; row++) {
      int shift = row;
      product =
          add(
              product,
              IntStream.range(0, a.length)
                  .map(i -> i < shift ? Circuit.ZERO : circuit.and(a[i - shift], b[shift]))
                  .toArray());
    }
    return product;
  }

  /**
   * Restoring division, which rounds down and gives all ones for a divisor of 0. The remainder has
   * only as many bits as have been brought down.
   */
  int[] divide(int[] a, int[] b) {
    int bits = a.length;
    int[] wider = new int[bits + 1];
    for (int i = bits - 1; i > 0; i--) {
      wider[i] = circuit.or(b[i], wider[i + 1]);
    }
    int[] quotient = new int[bits];
    int[] remainder = {};
    for (int width = 1; width <= bits; width++) {
      int[] brought =
          IntStream.concat(IntStream.of(a[bits - width]), IntStream.of(remainder)).toArray();
      int[] reduced = difference(brought, Arrays.copyOf(b, width));
      int fits = circuit.and(reduced[width], circuit.not(wider[width]));
      quotient[bits - width] = fits;
      remainder =
          IntStream.range(0, width).map(i -> choose(fits, reduced[i], brought[i])).toArray();
    }
    return quotient;
  }

  /** Its extra highest bit is set if a is at least b. */
  private int[] difference(int[] a, int[] b) {
    return sum(a, IntStream.of(b).map(circuit::not).toArray(), Circuit.ONE);
  }

  /** A ripple-carry adder, with the last carry as an extra highest bit. */
  private int[] sum(int[] a, int[] b, int firstCarry) {
    int[] sum = new int[a.length + 1];
    int carry = firstCarry;
    for (int i = 0; i < a.length; i++) {
      int either = circuit.xor(a[i], b[i]);
      sum[i] = circuit.xor(either, carry);
      carry = circuit.or(circuit.and(a[i], b[i]), circuit.and(either, carry));
    }
    sum[a.length] = carry;
    return sum;
  }

  private int choose(int condition, int then, int otherwise) {
    return circuit.or(circuit.and(condition, then), circuit.and(circuit.not(condition), otherwise));
  }
}
