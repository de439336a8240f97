package dev.cipolla.jmeter.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;

/** Reads text that people wrote, whatever their editor did to it. */
public final class TextFiles {
  private TextFiles() {}

  /** Reads UTF-8, UTF-16 or UTF-32, with or without a byte order mark, and any line ending. */
  public static String read(Path file) {
    byte[] bytes;
    try {
      bytes = Files.readAllBytes(file);
    } catch (NoSuchFileException e) {
      throw new UsageException("There is no file " + file);
    } catch (IOException e) {
      throw new UsageException("Cannot read " + file + ": " + RunFailure.describe(e));
    }
    Charset charset = charsetOf(bytes);
    CharBuffer text = CharBuffer.allocate(bytes.length);
    boolean invalid = charset.newDecoder().decode(ByteBuffer.wrap(bytes), text, true).isError();
    String read = text.flip().toString().replace("\r\n", "\n").replace('\r', '\n');
    if (invalid || read.indexOf('\0') >= 0) {
      long line = 1 + read.chars().takeWhile(c -> c != 0).filter(c -> c == '\n').count();
      throw new UsageException(
          file + ":" + line + ": this is not " + charset + " text; save the file as UTF-8");
    }
    return read.replaceFirst("^\uFEFF+", "");
  }

  private static Charset charsetOf(byte[] bytes) {
    String head = HexFormat.of().formatHex(bytes, 0, Math.min(4, bytes.length));
    if (head.matches("fffe0000|..000000")) {
      return Charset.forName("UTF-32LE");
    }
    if (head.matches("0000feff|000000..")) {
      return Charset.forName("UTF-32BE");
    }
    if (head.matches("(fffe|..00).*")) {
      return StandardCharsets.UTF_16LE;
    }
    return head.matches("(feff|00).*") ? StandardCharsets.UTF_16BE : UTF_8;
  }
}
