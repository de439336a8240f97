package dev.cipolla.jmeter.method;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a search for the highest stable arrival rate, in requests per second. The true
 * limit lies between the two rates.
 *
 * @param stable 0 if no trial was stable
 * @param unstable null if every trial was stable
 */
public record StableRate(double stable, @Nullable Double unstable, List<Trial> trials) {
  /** One rate that was tried; p99 is in milliseconds from the intended start. */
  public record Trial(
      double rate, double throughput, double p99, long late, long dropped, boolean stable) {}
}
