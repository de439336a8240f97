package dev.cipolla.jmeter.element;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets the JIT compiler work off its queue between two rounds. Under load it gets a small share of
 * a small machine, and the speed would go on rising for minutes.
 */
final class CompilerPause {
  private static final long LOOK_NANOS = Duration.ofMillis(100).toNanos();

  /** A compiler that worked for less than this part of a round is nearly done. */
  private static final double BUSY_SHARE = 0.1;

  private long since = System.nanoTime();
  private long compiledMillis = compiledMillis();

  /** Waits until this process is idle, for no longer than the round took. */
  void afterRound() {
    long now = System.nanoTime();
    long round = now - since;
    boolean busy = 1e6 * (compiledMillis() - compiledMillis) > BUSY_SHARE * round;
    while (busy && System.nanoTime() - now + LOOK_NANOS < round) {
      long before = cpuNanos();
      LockSupport.parkNanos(LOOK_NANOS);
      busy = cpuNanos() - before > LOOK_NANOS / 2;
    }
    since = System.nanoTime();
    compiledMillis = compiledMillis();
  }

  private static long compiledMillis() {
    var compiler = ManagementFactory.getCompilationMXBean();
    return compiler == null ? 0 : compiler.getTotalCompilationTime();
  }

  private static long cpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
  }
}
