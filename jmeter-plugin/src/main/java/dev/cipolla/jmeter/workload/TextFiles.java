package dev.cipolla.jmeter.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Reads text that people wrote, whatever their editor did to it. */
public final class TextFiles {
  private TextFiles() {}

  /** Reads UTF-8, or the UTF-16 or UTF-32 that a byte order mark names, with any line ending. */
  public static String read(Path file) {
    byte[] bytes;
    try {
      bytes = Files.readAllBytes(file);
    } catch (NoSuchFileException e) {
      throw new UsageException("There is no file " + file);
    } catch (IOException e) {
      throw new UsageException("Cannot read " + file + ": " + RunFailure.describe(e));
    }
    YamlUnicodeReader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes));
    StringWriter text = new StringWriter();
    try {
      reader.transferTo(text);
    } catch (IOException malformed) {
      throw notText(file, bytes, reader.getEncoding());
    }
    if (text.toString().indexOf('\0') >= 0) {
      throw notText(file, bytes, reader.getEncoding());
    }
    return text.toString().replace("\r\n", "\n").replace('\r', '\n').replaceFirst("^\uFEFF+", "");
  }

  /** The statements of a script among this package's resources. */
  static List<String> script(String name) {
    try (InputStream in = Objects.requireNonNull(TextFiles.class.getResourceAsStream(name))) {
      return List.of(new String(in.readAllBytes(), UTF_8).strip().split(";\\s*"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static UsageException notText(Path file, byte[] bytes, Charset charset) {
    IntStream valid = new String(bytes, charset).chars().takeWhile(c -> c != 0 && c != '\uFFFD');
    long line = 1 + valid.filter(c -> c == '\n').count();
    return new UsageException(
        file + ":" + line + ": this is not " + charset + " text; save the file as UTF-8");
  }
}
