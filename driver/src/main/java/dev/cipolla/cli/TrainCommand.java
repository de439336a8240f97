package dev.cipolla.cli;

import dev.cipolla.admin.Database;
import dev.cipolla.admin.PlainDatabase;
import dev.cipolla.admin.train.Trainer;
import dev.cipolla.admin.train.Workload;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.policy.Policy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
    name = "train",
    description =
        "Propose the policy that reveals least and keeps selective filters on the server.",
    footer = {
      "",
      "It prints the policy, and changes nothing. The database may be plain or encrypted.",
      "Example: cipolla train --db \"$URL\" statements.sql > policy.yaml"
    })
final class TrainCommand extends Printing implements Callable<Integer> {
  @Option(
      names = "--db",
      required = true,
      paramLabel = "URL",
      description = "The database that the statements run on, as an ordinary JDBC URL.")
  String url = "";

  @Mixin KeyOptions keys = new KeyOptions();

  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description = "Protect the columns that this policy protects (default: all that can be).")
  @Nullable Path policy;

  @Option(
      names = "--selectivity",
      paramLabel = "SHARE",
      description = "A filter is selective if it leaves at most this share of rows (default: 0.1).")
  double selectivity = 0.1;

  @Option(names = "--sums", description = "Give 'sum' to the columns in SUM and AVG.")
  boolean sums;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "An SQL script, a recording, a general or slow log, or a .yaml workload.")
  List<Path> files = new ArrayList<>();

  @Override
  public Integer call() throws SQLException {
    if (!(selectivity >= 0 && selectivity <= 1)) {
      throw new ParameterException(
          Objects.requireNonNull(spec).commandLine(), "--selectivity must be between 0 and 1");
    }
    try (Connection plain = new Database(url).connect()) {
      if (!Trainer.isEncrypted(plain)) {
        try (PlainDatabase database = PlainDatabase.open(new Database(url))) {
          return train(Trainer.ofPlain(plain, database));
        }
      }
    }
    try (Connection encrypted =
        Connections.open(new Database(url).settings(), keys.source(), null)) {
      return train(Trainer.ofEncrypted(encrypted));
    }
  }

  private int train(Trainer trainer) throws SQLException {
    Policy scope = policy == null ? null : Policy.read(policy);
    int skipped = 0;
    for (Path file : files) {
      for (Workload.Entry entry : Workload.read(file, trainer.syntax(), trainer.database())) {
        try {
          trainer.add(entry);
        } catch (SQLException e) {
          err().println("cipolla: " + entry.name() + " is left out: " + e.getMessage());
          skipped++;
        }
      }
    }
    out().print(trainer.propose(scope, selectivity, sums));
    return skipped == 0 ? 0 : 1;
  }
}
