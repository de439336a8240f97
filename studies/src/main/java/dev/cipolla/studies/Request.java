package dev.cipolla.studies;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.cipolla.jmeter.method.RunFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * One line of the file that drives a study's plan. The plan holds the SQL; the study draws the
 * values beforehand, so that every target gets the same ones.
 *
 * @param step the name of a sampler in the plan
 * @param values for the plan's variables v1, v2 and so on
 */
public record Request(String target, String step, List<?> values) {
  /** As many as the plans declare. */
  private static final int VARIABLES = 6;

  public static Request of(String target, String step, Object... values) {
    return new Request(target, step, List.of(values));
  }

  static Path write(List<Request> requests, Path file) {
    try (CsvWriter csv = CsvWriter.builder().build(file, UTF_8)) {
      for (Request request : requests) {
        List<String> line = new ArrayList<>(List.of(request.target, request.step));
        request.values.forEach(value -> line.add(value.toString()));
        line.addAll(Collections.nCopies(VARIABLES - request.values.size(), ""));
        csv.writeRecord(line);
      }
      return file;
    } catch (IOException e) {
      throw new RunFailure("Cannot write " + file, e);
    }
  }
}
