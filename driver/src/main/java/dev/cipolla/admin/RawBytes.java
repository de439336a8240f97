package dev.cipolla.admin;

import dev.cipolla.error.Errors;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.HexFormat;

/**
 * The bytes that a dump writes between quotes for a BLOB, which need not be UTF-8. A script is read
 * with a lone surrogate for each such byte, and its strings with one are sent as hexadecimal.
 */
public final class RawBytes {
  private static final int BASE = 0xDC00;

  private RawBytes() {}

  /** UTF-8, with a mark for each byte that is not. */
  public static String decode(byte[] bytes) {
    CharsetDecoder decoder = StandardCharsets.UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length);
    while (decoder.decode(in, out, true).isError()) {
      out.put((char) (BASE + (in.get() & 0xff)));
    }
    return out.flip().toString();
  }

  /** The statement as text. It fails if a marked byte stands in a name. */
  public static String spell(String sql, Syntax syntax) throws SQLException {
    if (sql.codePoints().noneMatch(RawBytes::isMark)) {
      return sql;
    }
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Token token : Lexer.tokenize(sql, syntax)) {
      if (token.text().codePoints().noneMatch(RawBytes::isMark)) {
        continue;
      } else if (token.kind() != Token.Kind.STRING) {
        throw Errors.setup("The text is not valid UTF-8", "Save it as UTF-8.");
      }
      text.append(sql, copied, token.start()).append(" x'");
      HexFormat.of().formatHex(text, encode(token.text())).append('\'');
      copied = token.end();
    }
    return text.append(sql, copied, sql.length()).toString();
  }

  private static byte[] encode(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
    text.codePoints()
        .forEach(
            point -> {
              if (point < 0x80 || isMark(point)) {
                bytes.write(point);
              } else {
                bytes.writeBytes(Character.toString(point).getBytes(StandardCharsets.UTF_8));
              }
            });
    return bytes.toByteArray();
  }

  private static boolean isMark(int point) {
    return point >= BASE && point <= BASE + 0xff;
  }
}
