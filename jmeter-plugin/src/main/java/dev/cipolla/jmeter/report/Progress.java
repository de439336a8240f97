package dev.cipolla.jmeter.report;

import java.io.PrintStream;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Says what a run is doing: each new step at once, and news of the same step every few seconds. */
public final class Progress implements Consumer<String> {
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Consumer<String> out;
  private final long start = System.nanoTime();
  private String step = "";
  private long lastShown;

  public Progress(Consumer<String> out) {
    this.out = out;
  }

  /** Prints the report's signs in ASCII, which every terminal and CI log can show. */
  public static Progress to(PrintStream stream) {
    return new Progress(text -> stream.println(ascii(text)));
  }

  /** Messages that differ only in their numbers belong to one step. */
  @Override
  public synchronized void accept(String message) {
    long now = System.nanoTime();
    String shape = message.replaceAll("\\b\\d[\\d,]*", "");
    if (!shape.equals(step) || now - lastShown >= QUIET_NANOS) {
      step = shape;
      lastShown = now;
      long seconds = TimeUnit.NANOSECONDS.toSeconds(now - start);
      out.accept(String.format(Locale.ROOT, "[%d:%02d] %s", seconds / 60, seconds % 60, message));
    }
  }

  /** Prints text as it is. */
  public void print(String text) {
    out.accept(text);
  }

  private static String ascii(String text) {
    // "+-" takes the place of " ±", so that columns stay aligned.
    return text.replace(" ±", "+-")
        .replace('≈', '~')
        .replace('÷', '/')
        .replace('×', 'x')
        .replace('−', '-')
        .replace('–', '-');
  }
}
