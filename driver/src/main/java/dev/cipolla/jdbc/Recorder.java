package dev.cipolla.jdbc;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Log;
import dev.cipolla.sql.Masking;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Appends each kind of statement to a file once, without its values, for {@code cipolla check} and
 * {@code train}.
 */
final class Recorder {
  private static final int MAX_STATEMENTS = 100_000;

  private static final Map<Path, Recorder> BY_FILE = new HashMap<>();

  private final Path file;
  private final Set<String> seen = ConcurrentHashMap.newKeySet();

  private Recorder(Path file) {
    this.file = file;
  }

  /** The one recorder for a file, which is created now so that a wrong path shows at once. */
  static synchronized @Nullable Recorder of(@Nullable String name) throws SQLException {
    if (name == null) {
      return null;
    }
    try {
      Path file = Path.of(name).toAbsolutePath().normalize();
      Recorder recorder = BY_FILE.computeIfAbsent(file, Recorder::new);
      recorder.append("");
      return recorder;
    } catch (IOException | InvalidPathException e) {
      throw Errors.setup(
          "The file " + name + " for recording statements cannot be written", "Check the path.");
    }
  }

  void record(String sql, Syntax syntax) throws SQLException {
    for (Shape shape : Shape.split(sql, syntax)) {
      Tokens tokens = shape.tokens();
      if (tokens.at("PREPARE") && tokens.peek(3).kind() == Token.Kind.STRING) {
        record(tokens.peek(3).text(), syntax);
      } else if (!tokens.atEnd()) {
        add(Masking.withoutValues(shape));
      }
    }
  }

  private void add(String masked) {
    try {
      if (seen.size() < MAX_STATEMENTS && seen.add(masked)) {
        append(masked + ";\n");
        if (seen.size() == MAX_STATEMENTS) {
          Log.warn(
              "The recording " + file + " is full at " + MAX_STATEMENTS + " kinds of statement");
        }
      }
    } catch (IOException e) {
      // A full disk must not fail the application's statement; the next one tries again.
      seen.remove(masked);
    }
  }

  private synchronized void append(String text) throws IOException {
    Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
}
