package dev.cipolla.admin;

import java.io.PrintWriter;
import java.util.Locale;

/** Prints a line every two seconds on how far a job has come. Any thread may add to it. */
public final class Progress {
  private static final long INTERVAL_NANOS = 2_000_000_000L;

  private final PrintWriter out;
  private final String label;
  private final long total;
  private final long started = System.nanoTime();
  private long printed = started;
  private long done;

  public Progress(PrintWriter out, String label, long totalRows) {
    this.out = out;
    this.label = label;
    total = totalRows;
  }

  public synchronized void add(long rows) {
    done += rows;
    long now = System.nanoTime();
    if (now - printed >= INTERVAL_NANOS && done > 0 && done < total) {
      printed = now;
      long left = Math.round((total - done) / rate());
      out.printf(
          Locale.ROOT,
          "%s: %,d of %,d rows, %,.0f rows/s, %d:%02d left%n",
          label,
          done,
          total,
          rate(),
          left / 60,
          left % 60);
    }
  }

  public void note(String message) {
    out.println(message);
  }

  public synchronized void finish() {
    out.printf(
        Locale.ROOT, "%s: %,d rows in %.1f s, %,.0f rows/s%n", label, done, seconds(), rate());
  }

  private double rate() {
    return done / seconds();
  }

  private double seconds() {
    return Math.max(1, System.nanoTime() - started) / 1e9;
  }
}
