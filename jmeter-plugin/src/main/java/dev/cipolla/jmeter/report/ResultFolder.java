package dev.cipolla.jmeter.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.results.Json;
import dev.cipolla.jmeter.results.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * The folder that a run writes to. A file is replaced whole, so a crash never leaves half of one.
 */
public record ResultFolder(Path path) {
  /** Creates the folder now, so that a mistake in its name costs no measuring time. */
  public void create() {
    try {
      Files.createDirectories(path);
    } catch (IOException e) {
      throw new UsageException(
          "Cannot create the folder "
              + path
              + ". Name one that can be written to, and is not a file.");
    }
  }

  /** Saves the results so far. */
  public void save(Results results) {
    write("results.json", Json.write(results));
  }

  /** Saves the results and their report, and returns the path of report.html. */
  public Path publish(Results results) {
    save(results);
    return report(results);
  }

  /** Writes all that can be made from results, but leaves results.json as it is. */
  public Path report(Results results) {
    write("junit.xml", JUnitXml.of(results));
    return publish(ResultPage.of(results));
  }

  /** Writes report.html, and report.md with its figures. */
  public Path publish(Page page) {
    write("report.md", page.markdown());
    page.figures().forEach((name, svg) -> write("figures/" + name, svg));
    return write("report.html", page.html());
  }

  public Path write(String name, String text) {
    Path file = path.resolve(name);
    Path draft = path.resolve(name + ".part");
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      Files.writeString(draft, text, UTF_8);
      return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UsageException("Cannot write " + file + ": " + RunFailure.describe(e));
    }
  }
}
