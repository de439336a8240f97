package dev.cipolla.policy;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.cipolla.error.Errors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/**
 * Reads a file that a person saved: in UTF-8, or in the UTF-16 or UTF-32 that its byte order mark
 * names.
 */
public final class TextFile {
  private TextFile() {}

  /**
   * Gives the text with its line ends unchanged.
   *
   * @param role what the file is, for error messages
   */
  public static String read(Path file, String role, int maxBytes) throws SQLException {
    return decode(bytes(file, role, maxBytes), file);
  }

  /** The text of a file's bytes. */
  public static String decode(byte[] content, Path file) throws SQLException {
    byte[] bytes = content;
    // Windows programs may write UTF-16 without a byte order mark, which the reader goes by.
    if (bytes.length > 2 && bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0) {
      bytes =
          ByteBuffer.allocate(bytes.length + 2).put("\uFEFF".getBytes(UTF_16LE)).put(bytes).array();
    }
    YamlUnicodeReader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes));
    StringWriter text = new StringWriter();
    try {
      reader.transferTo(text);
    } catch (IOException malformed) {
      Charset charset = reader.getEncoding();
      IntStream valid = new String(bytes, charset).chars().takeWhile(c -> c != '\uFFFD');
      long line = valid.filter(c -> c == '\n').count() + 1;
      throw Errors.setup(
          file + ", line " + line + ": the text is not valid " + charset, "Save it as UTF-8.");
    }
    return text.toString().replaceFirst("^\uFEFF+", "");
  }

  /** The whole of a file that a user named, or an error that says why it cannot be had. */
  public static byte[] bytes(Path file, String role, int maxBytes) throws SQLException {
    String named = "The " + role + " " + file;
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(maxBytes);
      if (in.read() >= 0) {
        throw Errors.setup(named + " has more than " + maxBytes + " bytes", "Check the path.");
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw Errors.setup(named + " does not exist", "Check the path.");
    } catch (AccessDeniedException e) {
      throw Errors.setup(named + " may not be read by this user", "Check its permissions.");
    } catch (IOException e) {
      throw Errors.setup(named + " cannot be read: " + e.getMessage(), "Check the path.");
    }
  }
}
