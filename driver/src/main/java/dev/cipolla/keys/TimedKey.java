package dev.cipolla.keys;

import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Gives up on a service that hangs, be it in a socket, a name lookup or native code. */
record TimedKey(MasterKey key, Duration limit) implements MasterKey {
  static final Duration LIMIT = Duration.ofSeconds(10);

  @Override
  public byte[] wrap(byte[] plain) throws GeneralSecurityException {
    return call(() -> key.wrap(plain));
  }

  @Override
  public byte[] unwrap(byte[] wrapped) throws GeneralSecurityException {
    return call(() -> key.unwrap(wrapped));
  }

  private byte[] call(Callable<byte[]> work) throws GeneralSecurityException {
    FutureTask<byte[]> task = new FutureTask<>(work);
    Thread thread = new Thread(task, "cipolla-key-service");
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw KeyServiceException.down("no answer came within " + limit.toSeconds() + " seconds");
    } catch (InterruptedException | ExecutionException e) {
      throw Unwrapped.failure(e);
    } finally {
      task.cancel(true);
    }
  }
}
