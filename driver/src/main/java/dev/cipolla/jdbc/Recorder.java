package dev.cipolla.jdbc;

import dev.cipolla.error.Errors;
import dev.cipolla.sql.Masking;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Syntax;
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

/** Appends each kind of statement to a file once, without its values, for {@code cipolla train}. */
final class Recorder {
  private static final int MAX_STATEMENTS = 10_000;
  private static final Set<String> VERBS =
      Set.of("SELECT", "UPDATE", "DELETE", "INSERT", "REPLACE", "CALL");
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
      if (!VERBS.contains(shape.verb()) || !readsRows(shape) || seen.size() >= MAX_STATEMENTS) {
        continue;
      }
      String masked = Masking.withoutValues(shape);
      if (seen.add(masked)) {
        try {
          append(masked + ";\n");
        } catch (IOException e) {
          // A full disk must not fail the application's statement; the next one tries again.
          seen.remove(masked);
        }
      }
    }
  }

  /** A plain INSERT needs no onion, and comes in as many lengths as it has rows. */
  private static boolean readsRows(Shape shape) {
    boolean inserts = shape.verb().equals("INSERT") || shape.verb().equals("REPLACE");
    return !inserts || shape.words().contains("select");
  }

  private synchronized void append(String text) throws IOException {
    Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
}
