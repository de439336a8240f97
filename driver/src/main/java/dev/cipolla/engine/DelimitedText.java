package dev.cipolla.engine;

import dev.cipolla.error.Errors;
import dev.cipolla.sql.SessionStatement;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file into lines and fields, by the rules of LOAD DATA. It reads bytes, never characters.
 */
final class DelimitedText {
  private static final int MAX_LINE_BYTES = 1 << 28;
  private static final byte[] NULL_WORD = "NULL".getBytes(StandardCharsets.US_ASCII);

  private final PushbackInputStream in;
  private final byte[] fieldEnd;
  private final byte[] lineStart;
  private final byte[] lineEnd;
  private final int quote;
  private final int escape;
  private boolean lineIsOver;
  private int lineBytes;

  /** The format's separators must not be empty. */
  DelimitedText(InputStream file, SessionStatement.TextFormat format) {
    fieldEnd = bytes(format.fieldEnd());
    lineStart = bytes(format.lineStart());
    lineEnd = bytes(format.lineEnd());
    quote = format.quote().isEmpty() ? -2 : format.quote().charAt(0);
    escape = format.escape().isEmpty() ? -2 : format.escape().charAt(0);
    in =
        new PushbackInputStream(
            new BufferedInputStream(file), fieldEnd.length + lineStart.length + lineEnd.length + 2);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  boolean isAtEnd() throws IOException {
    return peek() < 0;
  }

  /** Passes over the rest of a line, without regard to quotes. False if it held nothing. */
  boolean skipLine() throws IOException {
    boolean any = false;
    while (!accept(lineEnd) && peek() >= 0) {
      if (in.read() == escape) {
        in.read();
      }
      any = true;
    }
    return any;
  }

  /**
   * The next line's fields, with null for NULL; null after the last line. A line with too many has
   * one more than {@code wanted}, in place of all the rest.
   */
  @Nullable List<byte @Nullable []> line(int wanted) throws IOException, SQLException {
    while (!accept(lineStart)) {
      if (in.read() < 0) {
        return null;
      }
    }
    List<byte @Nullable []> fields = new ArrayList<>();
    lineIsOver = false;
    lineBytes = 0;
    while (!lineIsOver && fields.size() < wanted && peek() >= 0) {
      fields.add(field());
    }
    if (!lineIsOver && !Arrays.equals(lineEnd, fieldEnd) && skipLine()) {
      fields.add(null);
    }
    return fields.isEmpty() ? null : fields;
  }

  private byte @Nullable [] field() throws IOException, SQLException {
    ByteArrayOutputStream field = new ByteArrayOutputStream();
    boolean enclosed = peek() == quote;
    boolean closed = false;
    boolean nullMark = false;
    if (enclosed) {
      in.read();
    }
    while (!closed && (enclosed ? peek() >= 0 : !acceptEnd())) {
      if (++lineBytes > MAX_LINE_BYTES) {
        throw Errors.limit("a line of this many bytes", MAX_LINE_BYTES, "Check the separators.");
      }
      int next = in.read();
      if (next == escape && peek() >= 0 && (escape != quote || peek() == escape)) {
        nullMark |= peek() == 'N';
        field.write(unescaped(in.read()));
      } else if (enclosed && next == quote && peek() == quote) {
        field.write(in.read());
      } else if (enclosed && next == quote && acceptEnd()) {
        closed = true;
      } else {
        field.write(next);
      }
    }
    byte[] bytes = field.toByteArray();
    if (enclosed && !closed) {
      // A quote that is never closed is part of the value.
      lineIsOver = true;
      return ByteBuffer.allocate(bytes.length + 1).put((byte) quote).put(bytes).array();
    }
    boolean nullWord = quote >= 0 && !enclosed && Arrays.equals(bytes, NULL_WORD);
    return nullWord || (nullMark && bytes.length == 1) ? null : bytes;
  }

  private static int unescaped(int letter) {
    return switch (letter) {
      case '0' -> 0;
      case 'b' -> '\b';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'Z' -> 26;
      default -> letter;
    };
  }

  /** Takes the end of a field, of a line or of the file. */
  private boolean acceptEnd() throws IOException {
    lineIsOver = peek() < 0 || (!Arrays.equals(lineEnd, fieldEnd) && accept(lineEnd));
    return lineIsOver || accept(fieldEnd);
  }

  private boolean accept(byte[] expected) throws IOException {
    if (expected.length > 0 && peek() != (expected[0] & 0xff)) {
      return false;
    }
    byte[] found = in.readNBytes(expected.length);
    if (Arrays.equals(found, expected)) {
      return true;
    }
    in.unread(found);
    return false;
  }

  private int peek() throws IOException {
    int next = in.read();
    if (next >= 0) {
      in.unread(next);
    }
    return next;
  }
}
