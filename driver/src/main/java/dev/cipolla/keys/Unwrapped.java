package dev.cipolla.keys;

import dev.cipolla.cache.BoundedMap;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * The keys that this process has unwrapped. Connections that start together, as a pool's do, share
 * one request and its outcome. A failure is not kept, so the next connection asks again.
 */
final class Unwrapped {
  private static final int MOST_KEPT = 4096;

  private record Request(MasterKey key, ByteBuffer wrapped) {}

  private static final BoundedMap<Request, FutureTask<byte[]>> KNOWN = new BoundedMap<>(MOST_KEPT);

  private Unwrapped() {}

  static byte[] of(MasterKey key, byte[] wrapped) throws GeneralSecurityException {
    Request request = new Request(key, ByteBuffer.wrap(wrapped));
    FutureTask<byte[]> task;
    synchronized (KNOWN) {
      task = KNOWN.get(request);
      if (task == null) {
        task = new FutureTask<>(() -> key.unwrap(wrapped.clone()));
        KNOWN.put(request, task);
      }
    }
    // It runs once, on the first thread to get here.
    task.run();
    try {
      return task.get();
    } catch (InterruptedException e) {
      throw failure(e);
    } catch (ExecutionException e) {
      synchronized (KNOWN) {
        if (task.equals(KNOWN.get(request))) {
          KNOWN.remove(request);
        }
      }
      throw failure(e);
    }
  }

  /** What a wait for a master key ended with, as its caller would have thrown it. */
  static GeneralSecurityException failure(Exception ofWait) {
    if (ofWait instanceof InterruptedException) {
      Thread.currentThread().interrupt();
      return KeyServiceException.down("the wait for it was interrupted");
    }
    return ofWait.getCause() instanceof GeneralSecurityException own
        ? own
        : new GeneralSecurityException(String.valueOf(ofWait.getCause()), ofWait.getCause());
  }
}
