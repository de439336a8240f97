package dev.cipolla.schema;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Keys for tables that declare none. They rise, so that rows keep the order of their insertion. */
public final class HiddenKeys {
  private static final long PROCESS = new SecureRandom().nextLong();
  private static final AtomicLong LAST = new AtomicLong();

  private HiddenKeys() {}

  public static byte[] next() {
    long now = System.currentTimeMillis() << 20;
    long tick = LAST.updateAndGet(last -> Math.max(last + 1, now));
    return ByteBuffer.allocate(16).putLong(tick).putLong(PROCESS).array();
  }
}
