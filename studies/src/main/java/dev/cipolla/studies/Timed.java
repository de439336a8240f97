package dev.cipolla.studies;

import java.util.List;

/**
 * A request that was answered.
 *
 * @param rows read or changed
 * @param clientCpuMillis of this whole process; NaN where it was not read
 * @param serverCpuMillis likewise, of the server
 */
public record Timed(
    Request request,
    String sql,
    long rows,
    double millis,
    double clientCpuMillis,
    double serverCpuMillis) {
  public String target() {
    return request.target();
  }

  public String step() {
    return request.step();
  }

  public static double totalMillis(List<Timed> timings) {
    return timings.stream().mapToDouble(Timed::millis).sum();
  }

  /** The timings of one target, in their order. */
  public static List<Timed> on(String target, List<Timed> timings) {
    return timings.stream().filter(timed -> timed.target().equals(target)).toList();
  }
}
