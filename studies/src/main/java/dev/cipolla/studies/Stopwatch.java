package dev.cipolla.studies;

import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.method.UsageException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times work that needs no database, in sections that follow a warm-up. */
public final class Stopwatch {
  private static final int SECTIONS = 5;
  private static final int WARM_UP_SECTIONS = 2;
  private static final long BATCH_NANOS = 200_000;

  /** Results end here, so that the compiler cannot drop the work. */
  @SuppressWarnings("unused")
  private static volatile @Nullable Object sink;

  private final long sectionNanos;

  /** Spends about this long on each figure, and 40% more on its warm-up. */
  public Stopwatch(double seconds) {
    if (!(seconds > 0 && seconds <= 3600)) {
      throw new UsageException("--seconds must be above 0 and at most 3600");
    }
    sectionNanos = (long) (seconds * 1e9 / SECTIONS);
  }

  public Estimate perSecond(Supplier<?> work) {
    return sections(() -> section(work));
  }

  /** The rate of all threads together. */
  public Estimate perSecond(Supplier<?> work, int threads) {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      return sections(
          () ->
              Stream.generate(() -> CompletableFuture.supplyAsync(() -> section(work), pool))
                  .limit(threads)
                  .toList()
                  .stream()
                  .mapToDouble(CompletableFuture::join)
                  .sum());
    } finally {
      pool.shutdown();
    }
  }

  /** The rate within bursts of a fixed length, each of which is prepared outside the time. */
  public Estimate perSecondInBursts(int length, Supplier<Supplier<?>> prepare) {
    return sections(
        () -> {
          Supplier<?> work = prepare.get();
          long start = System.nanoTime();
          repeat(work, length);
          return length * 1e9 / (System.nanoTime() - start);
        });
  }

  private static Estimate sections(DoubleSupplier section) {
    double[] rates = new double[WARM_UP_SECTIONS + SECTIONS];
    Arrays.setAll(rates, i -> section.getAsDouble());
    return Estimate.ofMean(Arrays.copyOfRange(rates, WARM_UP_SECTIONS, rates.length));
  }

  /** Batches grow until reading the clock no longer counts. */
  private double section(Supplier<?> work) {
    long start = System.nanoTime();
    long elapsed = 0;
    long done = 0;
    int batch = 1;
    while (elapsed <= sectionNanos) {
      repeat(work, batch);
      done += batch;
      long before = elapsed;
      elapsed = System.nanoTime() - start;
      batch *= elapsed - before < BATCH_NANOS ? 2 : 1;
    }
    return done * 1e9 / elapsed;
  }

  private static void repeat(Supplier<?> work, int times) {
    for (int i = 0; i < times; i++) {
      sink = work.get();
    }
  }
}
