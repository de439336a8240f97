package dev.cipolla.studies.order;

import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.studies.DriverParts;
import dev.cipolla.studies.Stopwatch;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Boldyreva's scheme and the driver's, on random 32-bit values. */
final class Schemes {
  private static final int VALUES = 1024;
  private static final int CIPHER_BITS = 62;
  private static final Estimate MICROS_PER_SECOND = new Estimate(1e6, 1e6, 1e6);

  /** The cost of one value that can be both ordered and read back. */
  record Cost(Estimate encryptMicros, Estimate decryptMicros, int bytes) {}

  private final Stopwatch watch;
  private final long[] values =
      new SplittableRandom(1)
          .longs(0, 1L << Integer.SIZE)
          .distinct()
          .limit(VALUES)
          .sorted()
          .toArray();

  Schemes(Stopwatch watch) {
    this.watch = watch;
  }

  Cost boldyreva() {
    Boldyreva scheme = new Boldyreva(SecureRandom.getSeed(32), Integer.SIZE, CIPHER_BITS);
    long[] cells = Arrays.stream(values).map(scheme::encrypt).toArray();
    check(
        "Boldyreva's scheme",
        i -> cells[i - 1] < cells[i] && scheme.decrypt(cells[i]) == values[i]);
    return new Cost(
        micros(i -> scheme.encrypt(values[i])), micros(i -> scheme.decrypt(cells[i])), Long.BYTES);
  }

  /** Both cells count: the order onion, and the AES cell that is read instead. */
  Cost cipolla() {
    UnaryOperator<byte[]> order = DriverParts.order();
    DriverParts.Scheme<byte[]> aes = DriverParts.randomised();
    List<byte[]> plain =
        Arrays.stream(values)
            .mapToObj(v -> ByteBuffer.allocate(Integer.BYTES).putInt((int) v).array())
            .toList();
    List<byte[]> ordered = plain.stream().map(order).toList();
    List<byte[]> cells = plain.stream().map(aes.encrypt()).toList();
    check(
        "The driver's scheme",
        i ->
            Arrays.compareUnsigned(ordered.get(i - 1), ordered.get(i)) < 0
                && Arrays.equals(aes.decrypt().apply(cells.get(i)), plain.get(i)));
    return new Cost(
        micros(i -> List.of(order.apply(plain.get(i)), aes.encrypt().apply(plain.get(i)))),
        micros(i -> aes.decrypt().apply(cells.get(i))),
        ordered.get(0).length + cells.get(0).length);
  }

  private static void check(String name, IntPredicate holds) {
    if (!IntStream.range(1, VALUES).allMatch(holds)) {
      throw new RunFailure(name + " does not keep the order or the values");
    }
  }

  private Estimate micros(IntFunction<?> work) {
    SplittableRandom random = new SplittableRandom(2);
    return MICROS_PER_SECOND.over(watch.perSecond(() -> work.apply(random.nextInt(VALUES))));
  }
}
