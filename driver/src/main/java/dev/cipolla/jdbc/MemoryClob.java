package dev.cipolla.jdbc;

import java.io.ByteArrayInputStream;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A decrypted text. Changing it changes nothing in the database. */
public final class MemoryClob implements NClob {
  private @Nullable String content;

  public MemoryClob(String content) {
    this.content = content;
  }

  private String content() throws SQLException {
    if (content == null) {
      throw Misuse.argument("Invalid operation on closed CLOB");
    }
    return content;
  }

  @Override
  public long length() throws SQLException {
    return content().length();
  }

  @Override
  public String getSubString(long position, int length) throws SQLException {
    String all = content();
    int from = MemoryBlob.offset(position, length, all.length());
    return all.substring(from, from + Math.min(length, all.length() - from));
  }

  @Override
  public Reader getCharacterStream() throws SQLException {
    return new StringReader(content());
  }

  @Override
  public Reader getCharacterStream(long position, long length) throws SQLException {
    return new StringReader(getSubString(position, (int) Math.min(length, Integer.MAX_VALUE)));
  }

  @Override
  public InputStream getAsciiStream() throws SQLException {
    return new ByteArrayInputStream(content().getBytes(StandardCharsets.UTF_8));
  }

  @Override
  public long position(String pattern, long start) throws SQLException {
    int found = content().indexOf(pattern, MemoryBlob.offset(start, 0, content().length()));
    return found < 0 ? -1 : found + 1L;
  }

  @Override
  public long position(Clob pattern, long start) throws SQLException {
    return position(pattern.getSubString(1, (int) pattern.length()), start);
  }

  @Override
  public int setString(long position, String text) throws SQLException {
    String all = content();
    int from = MemoryBlob.offset(position, 0, all.length());
    content =
        all.substring(0, from) + text + all.substring(Math.min(from + text.length(), all.length()));
    return text.length();
  }

  @Override
  public int setString(long position, String text, int start, int length) throws SQLException {
    return setString(position, text.substring(start, start + length));
  }

  /** The text arrives when the stream is flushed or closed. */
  @Override
  public OutputStream setAsciiStream(long position) throws SQLException {
    Writer writer = setCharacterStream(position);
    return new OutputStream() {
      @Override
      public void write(int character) throws IOException {
        writer.write(character & 0xFF);
      }

      @Override
      public void flush() throws IOException {
        writer.flush();
      }

      @Override
      public void close() throws IOException {
        writer.close();
      }
    };
  }

  /** The text arrives when the writer is flushed or closed. */
  @Override
  public Writer setCharacterStream(long position) throws SQLException {
    MemoryBlob.offset(position, 0, content().length());
    return new FilterWriter(new StringWriter()) {
      @Override
      public void flush() throws IOException {
        try {
          setString(position, out.toString());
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
    content = content().substring(0, MemoryBlob.offset(length + 1, 0, content().length()));
  }

  @Override
  public void free() {
    content = null;
  }
}
