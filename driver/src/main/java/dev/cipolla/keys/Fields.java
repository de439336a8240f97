package dev.cipolla.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.crypto.Secret;
import dev.cipolla.crypto.Words;
import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/** The stored form of keys: four-byte counts, and strings of bytes that follow their length. */
final class Fields {
  private Fields() {}

  static final class Writer {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    Writer count(int count) {
      out.writeBytes(Words.toBytes(count, Integer.BYTES));
      return this;
    }

    Writer bytes(byte[] bytes) {
      count(bytes.length);
      out.writeBytes(bytes);
      return this;
    }

    Writer text(String text) {
      return bytes(text.getBytes(UTF_8));
    }

    Writer secret(Secret secret) {
      return bytes(secret.reveal());
    }

    byte[] toBytes() {
      return out.toByteArray();
    }
  }

  /** Throws {@link BufferUnderflowException} where the input ends too soon. */
  static final class Reader {
    private final ByteBuffer in;

    Reader(byte[] bytes) {
      in = ByteBuffer.wrap(bytes);
    }

    int count() {
      return in.getInt();
    }

    byte[] bytes() {
      int length = count();
      if (length < 0 || length > in.remaining()) {
        throw new BufferUnderflowException();
      }
      byte[] bytes = new byte[length];
      in.get(bytes);
      return bytes;
    }

    int remaining() {
      return in.remaining();
    }

    String text() {
      return new String(bytes(), UTF_8);
    }

    Secret secret() {
      return new Secret(bytes());
    }
  }
}
