package dev.cipolla.exec;

import dev.cipolla.crypto.Secret;
import dev.cipolla.error.Errors;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Rows that have to be read to their end before they are used, because the connection is needed for
 * something else. A few stay in memory. More go to a temporary file, encrypted and authenticated
 * under a key that only this object has.
 */
final class Spool implements AutoCloseable {
  private static final int BLOCK_BYTES = 1 << 20;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  private final long memory;
  private final List<@Nullable Object[]> rows = new ArrayList<>();
  private final List<Integer> blockLengths = new ArrayList<>();
  private long bytes;
  private long count;
  private @Nullable FileChannel file;
  private @Nullable SecretKeySpec key;

  Spool(Limits limits) {
    this.memory = limits.bytes() / 4;
  }

  /** Reads and closes the cursor. */
  static Spool of(Cursor cursor, int width, Limits limits, Control control) throws SQLException {
    Spool spool = new Spool(limits);
    try (cursor) {
      while (cursor.next()) {
        spool.add(Rows.copy(cursor, width));
        control.check();
      }
      return spool;
    } catch (SQLException | RuntimeException e) {
      spool.close();
      throw e;
    }
  }

  long count() {
    return count;
  }

  void add(@Nullable Object[] row) throws SQLException {
    count++;
    rows.add(row);
    bytes += Limits.sizeOf(row);
    if (bytes > (file == null ? memory : Math.min(memory, BLOCK_BYTES))) {
      try {
        spill();
      } catch (IOException e) {
        SQLException refusal =
            Errors.limit(
                "to hold this many bytes in memory, and cannot put them into a temporary file",
                memory,
                "Make room in java.io.tmpdir, narrow the statement, or raise cipolla.maxLocalBytes.");
        refusal.initCause(e);
        throw refusal;
      }
    }
  }

  private void spill() throws IOException {
    if (file == null) {
      key = new SecretKeySpec(Secret.random().reveal(), "AES");
      file =
          FileChannel.open(
              Files.createTempFile("cipolla", ".rows"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    for (int from = 0, to = 0; from < rows.size(); from = to) {
      for (long size = 0; to < rows.size() && size <= BLOCK_BYTES; to++) {
        size += Limits.sizeOf(rows.get(to));
      }
      ByteArrayOutputStream clear = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(clear)) {
        out.writeObject(rows.subList(from, to).toArray(Object[][]::new));
      }
      byte[] sealed = crypt(Cipher.ENCRYPT_MODE, blockLengths.size(), clear.toByteArray());
      Channels.newOutputStream(file).write(sealed);
      blockLengths.add(sealed.length);
    }
    rows.clear();
    bytes = 0;
  }

  /** Only bytes that {@link #spill} wrote pass authentication, so no others are deserialized. */
  private List<@Nullable Object[]> load(int block, long position) throws SQLException {
    try {
      byte[] sealed =
          Channels.newInputStream(Objects.requireNonNull(file).position(position))
              .readNBytes(blockLengths.get(block));
      try (ObjectInputStream in =
          new ObjectInputStream(
              new ByteArrayInputStream(crypt(Cipher.DECRYPT_MODE, block, sealed)))) {
        return Arrays.<@Nullable Object[]>asList((Object[][]) in.readObject());
      }
    } catch (IOException | ClassNotFoundException e) {
      throw new SQLException(
          "Cannot read the driver's temporary file. Check java.io.tmpdir.", "HY000", e);
    }
  }

  private byte[] crypt(int mode, int block, byte[] input) throws IOException {
    try {
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      cipher.init(
          mode,
          key,
          new GCMParameterSpec(TAG_BITS, ByteBuffer.allocate(NONCE_BYTES).putInt(block).array()));
      return cipher.doFinal(input);
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  /** The rows from the start, once all have been added. Closing the cursor closes the spool. */
  Cursor open() {
    return new Reader(true);
  }

  /** As {@link #open}, but the rows can be read again until the spool is closed. */
  Cursor reread() {
    return new Reader(false);
  }

  @Override
  public void close() throws SQLException {
    rows.clear();
    if (file != null) {
      try {
        file.close();
      } catch (IOException e) {
        throw new SQLException("Cannot delete the driver's temporary file.", "HY000", e);
      }
    }
  }

  private final class Reader implements Cursor {
    private final boolean last;
    private Rows current = new Rows(List.of());
    private int block;
    private long position;

    Reader(boolean last) {
      this.last = last;
    }

    @Override
    public long total() {
      return count;
    }

    @Override
    public boolean next() throws SQLException {
      while (!current.next()) {
        if (block > blockLengths.size()) {
          return false;
        } else if (block == blockLengths.size()) {
          current = new Rows(rows);
        } else {
          current = new Rows(load(block, position));
          position += blockLengths.get(block);
        }
        block++;
      }
      return true;
    }

    @Override
    public @Nullable Object get(int index) {
      return current.get(index);
    }

    @Override
    public void close() throws SQLException {
      current = new Rows(List.of());
      block = Integer.MAX_VALUE;
      if (last) {
        Spool.this.close();
      }
    }
  }
}
