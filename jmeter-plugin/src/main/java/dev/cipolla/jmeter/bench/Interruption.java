package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.method.RunFailure;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Turns Ctrl-C into an orderly stop, so that results are kept and databases are removed. */
public final class Interruption implements AutoCloseable {
  private static final long PATIENCE_SECONDS = 90;

  private final CountDownLatch closed = new CountDownLatch(1);
  private final CompletableFuture<Boolean> requested = new CompletableFuture<>();
  private volatile Runnable stopCurrent = () -> {};

  public Interruption() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stopAndWait, "interruption"));
  }

  /** Runs a step that the given action can cut short. */
  public <T> T during(Runnable stop, Supplier<T> step) {
    stopCurrent = stop;
    try {
      check();
      return step.get();
    } finally {
      stopCurrent = () -> {};
    }
  }

  /** Throws {@link CancellationException} once a stop was asked for. */
  public void check() {
    if (requested.isDone()) {
      throw new CancellationException();
    }
  }

  /** Waits for Ctrl-C. */
  public void await() {
    requested.join();
  }

  /** Runs a process to its end, and returns its exit code. */
  public int run(ProcessBuilder builder) {
    check();
    try {
      Process process = builder.start();
      int code = during(process::destroy, () -> process.onExit().join().exitValue());
      check();
      return code;
    } catch (IOException e) {
      throw new RunFailure("Cannot start Java", e);
    }
  }

  @Override
  public void close() {
    closed.countDown();
  }

  private void stopAndWait() {
    requested.complete(true);
    stopCurrent.run();
    try {
      if (!closed.await(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
        System.err.println(
            "cipolla: gave up waiting for the run to stop; its databases may be left behind");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
