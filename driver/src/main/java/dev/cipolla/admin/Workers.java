package dev.cipolla.admin;

import java.sql.SQLException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Threads that one reader feeds. It waits when they fall behind, so that memory stays flat. */
final class Workers implements AutoCloseable {
  interface Task {
    void run() throws SQLException;
  }

  private final ExecutorService threads;
  private final int places;
  private final Semaphore free;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  Workers(int count) {
    threads = Executors.newFixedThreadPool(count);
    places = count + 2;
    free = new Semaphore(places);
  }

  /** Fails if an earlier task has. */
  void submit(Task task) throws SQLException {
    if (failure.get() != null) {
      await();
    }
    free.acquireUninterruptibly();
    threads.execute(
        () -> {
          try {
            if (failure.get() == null) {
              task.run();
            }
          } catch (SQLException | RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          } finally {
            free.release();
          }
        });
  }

  /** Waits for all tasks, and fails as the first of them did. Afterwards new ones may follow. */
  void await() throws SQLException {
    drain();
    Throwable failed = failure.getAndSet(null);
    if (failed instanceof SQLException e) {
      throw e;
    }
    if (failed != null) {
      throw new IllegalStateException(failed);
    }
  }

  private void drain() {
    free.acquireUninterruptibly(places);
    free.release(places);
  }

  @Override
  public void close() {
    drain();
    threads.shutdown();
  }
}
