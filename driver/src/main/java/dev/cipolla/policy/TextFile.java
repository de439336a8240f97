package dev.cipolla.policy;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.error.Errors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HexFormat;

/** Reads a file that a person saved: in UTF-8, UTF-16 or UTF-32, with or without a BOM. */
public final class TextFile {
  private TextFile() {}

  /**
   * Gives the text with its line ends unchanged.
   *
   * @param role what the file is, for error messages
   */
  public static String read(Path file, String role, int maxBytes) throws SQLException {
    byte[] bytes = bytes(file, role, maxBytes);
    Charset charset = charset(bytes);
    CharBuffer text = CharBuffer.allocate(bytes.length);
    boolean malformed = charset.newDecoder().decode(ByteBuffer.wrap(bytes), text, true).isError();
    text.flip();
    if (malformed) {
      long line = text.chars().filter(c -> c == '\n').count() + 1;
      throw Errors.setup(
          file + ", line " + line + ": the text is not valid " + charset, "Save it as UTF-8.");
    }
    while (text.hasRemaining() && text.charAt(0) == '\uFEFF') {
      text.get();
    }
    return text.toString();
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

  /** Without a BOM, the zeros around an ASCII first character tell, as in the YAML standard. */
  private static Charset charset(byte[] bytes) {
    String start = HexFormat.of().formatHex(bytes, 0, Math.min(4, bytes.length));
    if (start.startsWith("0000")) {
      return Charset.forName("UTF-32BE");
    }
    if (start.matches("(fffe|..00)0000")) {
      return Charset.forName("UTF-32LE");
    }
    if (start.matches("(feff|00).*")) {
      return UTF_16BE;
    }
    return start.matches("(fffe|..00).*") ? UTF_16LE : UTF_8;
  }
}
