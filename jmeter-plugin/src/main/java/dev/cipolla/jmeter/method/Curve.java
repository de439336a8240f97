package dev.cipolla.jmeter.method;

import java.util.List;

/**
 * Latency against throughput as threads are added.
 *
 * @param kneeThreads the fewest threads that come close to the highest throughput
 * @param saturated false if throughput was still rising at the most threads allowed
 */
public record Curve(List<Point> points, int kneeThreads, boolean saturated) {
  /** Requests per second and mean latency in milliseconds at one thread count. */
  public record Point(int threads, Estimate throughput, Estimate latency) {}
}
