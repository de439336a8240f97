package dev.cipolla.jmeter.results;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.workload.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** Writes and reads the JSON of results. */
public final class Json {
  private static final Gson GSON =
      new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

  private Json() {}

  public static String write(Object value) {
    return GSON.toJson(value) + "\n";
  }

  /** Reads a record that has no optional fields. */
  public static <T> T parse(String text, Class<T> type) {
    try {
      return Objects.requireNonNull(GSON.fromJson(text, type));
    } catch (JsonParseException e) {
      throw new RunFailure("Cannot read the JSON of a " + type.getSimpleName(), e);
    }
  }

  /** Reads a results.json, or the one in a folder. */
  public static Results readResults(Path path) {
    Path file = Files.isDirectory(path) ? path.resolve("results.json") : path;
    String notResults = file + " is not the results.json of a bench or JMeter run";
    try {
      JsonElement tree = GSON.fromJson(TextFiles.read(file), JsonElement.class);
      if (tree == null || !tree.isJsonObject() || !tree.getAsJsonObject().has("version")) {
        throw new UsageException(notResults);
      }
      Results results = GSON.fromJson(tree, Results.class);
      if (results.version() != Results.VERSION) {
        throw new UsageException(
            file
                + " has format version "
                + results.version()
                + ", and this Cipolla reads version "
                + Results.VERSION);
      }
      if (Stream.of(
              results.title(),
              results.failures(),
              results.warnings(),
              results.machine(),
              results.settings(),
              results.queries(),
              results.phases(),
              results.targets(),
              results.checks())
          .anyMatch(Objects::isNull)) {
        throw new UsageException(notResults);
      }
      return results;
    } catch (JsonParseException e) {
      throw new UsageException(
          notResults + ": " + RunFailure.describe(e).lines().findFirst().orElse(""));
    }
  }
}
