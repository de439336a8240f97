package dev.cipolla.jdbc;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectOutputStream;
import java.io.Reader;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import org.jspecify.annotations.Nullable;

/** Reads streams, large objects and other objects that are given as parameters into memory. */
final class Streams {
  private Streams() {}

  /** A String or byte[]; or the object itself if only the wrapped driver can use it. */
  static @Nullable Object read(Object value, DriverOptions options) throws SQLException {
    try {
      if (value instanceof Setters.Bytes given) {
        return bytes(given.stream(), given.length());
      } else if (value instanceof Setters.EncodedText given) {
        byte[] bytes = bytes(given.stream(), given.length());
        return options.has(Habit.ASCII_STREAMS_ARE_BYTES) || bytes == null
            ? bytes
            : new String(bytes, StandardCharsets.US_ASCII);
      } else if (value instanceof Setters.Characters given) {
        return text(given.reader(), given.length());
      } else if (value instanceof InputStream stream) {
        return bytes(stream, Setters.ALL);
      } else if (value instanceof Reader reader) {
        return text(reader, Setters.ALL);
      } else if (value instanceof Blob blob) {
        return bytes(blob.getBinaryStream(), Setters.ALL);
      } else if (value instanceof Clob clob) {
        return text(clob.getCharacterStream(), Setters.ALL);
      } else if (value instanceof SQLXML xml) {
        return xml.getString();
      } else if ((value instanceof Character && !options.has(Habit.SERIALIZES_OBJECTS))
          || value instanceof URL) {
        return value.toString();
      }
      return options.has(Habit.SERIALIZES_OBJECTS) ? serialized(value) : value;
    } catch (IOException e) {
      throw new SQLException("Cannot read a parameter: " + e.getClass().getName(), "S1009", e);
    }
  }

  private static byte @Nullable [] bytes(@Nullable InputStream stream, long length)
      throws IOException {
    return stream == null
        ? null
        : stream.readNBytes(
            length < 0 ? Integer.MAX_VALUE : (int) Math.min(length, Integer.MAX_VALUE));
  }

  private static @Nullable String text(@Nullable Reader reader, long length) throws IOException {
    if (reader == null) {
      return null;
    }
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[4096];
    for (long left = length < 0 ? Long.MAX_VALUE : length; left > 0; ) {
      int count = reader.read(buffer, 0, (int) Math.min(left, buffer.length));
      if (count < 0) {
        break;
      }
      text.append(buffer, 0, count);
      left -= count;
    }
    return text.toString();
  }

  /** Connector/J stores any other object in Java's serial form. */
  private static byte[] serialized(Object value) throws IOException, SQLException {
    if (value instanceof Array || value instanceof Ref || value instanceof RowId) {
      throw Misuse.unsupported("a parameter of " + value.getClass());
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return bytes.toByteArray();
  }
}
