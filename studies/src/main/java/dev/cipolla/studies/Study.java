package dev.cipolla.studies;

import dev.cipolla.jmeter.bench.Interruption;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.report.Progress;
import dev.cipolla.jmeter.report.ResultFolder;
import dev.cipolla.jmeter.results.Json;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command of one experiment. It writes no results unless every check on the way has held. */
@Command(sortOptions = false, abbreviateSynopsis = true)
public abstract class Study implements Callable<Integer> {
  private static final int VERSION = 1;

  @Option(
      names = "--db",
      paramLabel = "URL",
      description =
          "A MySQL or PostgreSQL server, on which the study creates and removes its own databases.")
  @Nullable String server;

  @Option(names = "--out", paramLabel = "DIR", description = "Default: cipolla-results/NAME.")
  @Nullable Path out;

  @Option(names = "--full", description = "Use the full sizes as defaults. This can take hours.")
  boolean full;

  @Option(
      names = "--round-trip",
      paramLabel = "MS",
      description =
          "Add this much to each exchange with the server, as between two regions. Default: 0.")
  double roundTrip;

  private final String name;
  private final String title;

  /** What a study found. Its fields are saved as JSON. */
  public interface Outcome {
    void describe(StudyReport report);
  }

  /** The layout of results.json. */
  private record Saved(
      int version,
      String study,
      String started,
      double seconds,
      Map<String, String> machine,
      Map<String, String> settings,
      List<String> warnings,
      Outcome results) {}

  protected Study(String name, String title) {
    this.name = name;
    this.title = title;
  }

  protected abstract Outcome measure(StudyContext context) throws SQLException;

  /** An option's value, or else the default of a quick or a full run. */
  protected <T> T choose(@Nullable T given, T quick, T whole) {
    return given != null ? given : full ? whole : quick;
  }

  protected static int atLeast(String option, int least, int value) {
    require(value >= least, option + " must be at least " + least);
    return value;
  }

  protected static void require(boolean holds, String mistake) {
    if (!holds) {
      throw new UsageException(mistake);
    }
  }

  @Override
  public final Integer call() {
    require(
        roundTrip >= 0 && roundTrip <= 10_000, "--round-trip takes milliseconds from 0 to 10000");
    ResultFolder folder = new ResultFolder(out != null ? out : Path.of("cipolla-results", name));
    folder.create();
    Instant started = Instant.now();
    try (Interruption interruption = new Interruption();
        StudyContext context =
            new StudyContext(
                interruption, server, roundTrip, folder.path().resolve("jmeter.log"))) {
      Outcome outcome = measure(context);
      publish(
          new Saved(
              VERSION,
              name,
              started.truncatedTo(ChronoUnit.SECONDS).toString(),
              Duration.between(started, Instant.now()).toMillis() / 1e3,
              context.machine(),
              context.settings(),
              context.warnings(),
              outcome),
          folder);
      return 0;
    } catch (SQLException e) {
      throw new RunFailure("The database refused", e);
    } catch (CancellationException e) {
      throw new RunFailure("The study was stopped before its end");
    }
  }

  private void publish(Saved saved, ResultFolder folder) {
    String subtitle =
        Stream.of(
                saved.machine().get("Database"),
                saved.settings().get("Size"),
                saved.settings().get(StudyContext.ROUND_TRIP),
                saved.machine().get("Processors"),
                Format.duration(saved.seconds()))
            .filter(Objects::nonNull)
            .collect(Collectors.joining(" · "));
    StudyReport report = new StudyReport(title, subtitle, saved.warnings());
    saved.results().describe(report);
    report
        .page()
        .section(
            "Set-up",
            "Started "
                + saved.started()
                + ". A figure after ± is half of a 95% confidence interval.")
        .facts("Settings", saved.settings())
        .facts("Machine", saved.machine());
    folder.write("results.json", Json.write(saved));
    folder.write("summary.md", report.markdown());
    Progress.to(System.out).print(report.text() + "Report: " + folder.publish(report.page()));
  }
}
