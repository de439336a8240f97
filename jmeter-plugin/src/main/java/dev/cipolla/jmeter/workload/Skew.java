package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.apache.commons.math3.random.AbstractRandomGenerator;

/** How often each of a source's values is drawn. The first values are the favoured ones. */
public sealed interface Skew {
  /** Draws places from 0 to {@code size - 1}. */
  ToLongFunction<SplittableRandom> over(long size);

  /** The value of rank k comes in proportion to 1 / k^exponent. */
  record Zipf(double exponent) implements Skew {
    @Override
    public ToLongFunction<SplittableRandom> over(long size) {
      if (size > Integer.MAX_VALUE) {
        throw new UsageException("zipf takes a source of up to " + Integer.MAX_VALUE + " values");
      }
      return random ->
          new ZipfDistribution(new Borrowed(random), (int) size, exponent).sample() - 1;
    }

    /** Lends a thread's generator to the library, whose own cannot be shared. */
    private static final class Borrowed extends AbstractRandomGenerator {
      private final SplittableRandom random;

      Borrowed(SplittableRandom random) {
        this.random = random;
      }

      @Override
      public double nextDouble() {
        return random.nextDouble();
      }

      @Override
      public void setSeed(long seed) {
        throw new UnsupportedOperationException();
      }
    }
  }

  /** A share of the values gets a share of the requests. */
  record HotSpot(double values, double requests) implements Skew {
    @Override
    public ToLongFunction<SplittableRandom> over(long size) {
      long hot = Math.max(1, Math.round(values * size));
      return random ->
          hot == size || random.nextDouble() < requests
              ? random.nextLong(hot)
              : random.nextLong(hot, size);
    }
  }

  /** TPC-C's NURand(A, 1, size) with its constant C, clause 2.1.6. */
  record NonUniform(long a, long c) implements Skew {
    @Override
    public ToLongFunction<SplittableRandom> over(long size) {
      return random -> ((random.nextLong(a + 1) | random.nextLong(1, size + 1)) + c) % size;
    }
  }
}
