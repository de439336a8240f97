package dev.cipolla.jdbc;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Blob;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A decrypted binary value. Changing it changes nothing in the database. */
public final class MemoryBlob implements Blob {
  private byte @Nullable [] content;

  public MemoryBlob(byte[] content) {
    this.content = content;
  }

  private byte[] content() throws SQLException {
    if (content == null) {
      throw Misuse.argument("Invalid operation on closed BLOB");
    }
    return content;
  }

  /** The offset of a range that starts at a position counted from 1. */
  static int offset(long position, long length, int size) throws SQLException {
    if (position < 1 || position - 1 > size || length < 0) {
      throw Misuse.argument("The position or length is outside of the large object.");
    }
    return (int) position - 1;
  }

  @Override
  public long length() throws SQLException {
    return content().length;
  }

  @Override
  public byte[] getBytes(long position, int length) throws SQLException {
    byte[] all = content();
    int from = offset(position, length, all.length);
    return Arrays.copyOfRange(all, from, from + Math.min(length, all.length - from));
  }

  @Override
  public InputStream getBinaryStream() throws SQLException {
    return new ByteArrayInputStream(content());
  }

  @Override
  public InputStream getBinaryStream(long position, long length) throws SQLException {
    return new ByteArrayInputStream(getBytes(position, (int) Math.min(length, Integer.MAX_VALUE)));
  }

  @Override
  public long position(byte[] pattern, long start) throws SQLException {
    byte[] all = content();
    for (int i = offset(start, 0, all.length); i + pattern.length <= all.length; i++) {
      if (Arrays.equals(all, i, i + pattern.length, pattern, 0, pattern.length)) {
        return i + 1L;
      }
    }
    return -1;
  }

  @Override
  public long position(Blob pattern, long start) throws SQLException {
    return position(pattern.getBytes(1, (int) pattern.length()), start);
  }

  @Override
  public int setBytes(long position, byte[] bytes) throws SQLException {
    return setBytes(position, bytes, 0, bytes.length);
  }

  @Override
  public int setBytes(long position, byte[] bytes, int start, int length) throws SQLException {
    byte[] all = content();
    int from = offset(position, length, all.length);
    byte[] changed = from + length > all.length ? Arrays.copyOf(all, from + length) : all;
    System.arraycopy(bytes, start, changed, from, length);
    content = changed;
    return length;
  }

  /** The bytes arrive when the stream is flushed or closed. */
  @Override
  public OutputStream setBinaryStream(long position) throws SQLException {
    offset(position, 0, content().length);
    return new ByteArrayOutputStream() {
      @Override
      public void flush() throws IOException {
        try {
          setBytes(position, buf, 0, count);
        } catch (SQLException e) {
          throw new IOException(e);
        }
      }

      @Override
      public void close() throws IOException {
        flush();
      }
    };
  }

  @Override
  public void truncate(long length) throws SQLException {
    content = Arrays.copyOf(content(), offset(length + 1, 0, content().length));
  }

  @Override
  public void free() {
    content = null;
  }
}
