package dev.cipolla.cli;

import dev.cipolla.admin.LiveChange;
import dev.cipolla.onion.Form;
import dev.cipolla.policy.ColumnName;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Takes an onion's outer layer off, or puts one on. */
abstract class LayerCommand extends ChangeCommand {
  /** The onions that can be sealed, as the policy spells them. */
  enum Onion {
    eq,
    order
  }

  @Option(
      names = "--column",
      required = true,
      paramLabel = "TABLE.COLUMN",
      converter = ColumnArgument.class,
      description = "The column.")
  ColumnName column = new ColumnName("", "");

  @Option(names = "--onion", paramLabel = "WORD", description = "eq or order (default: both).")
  @Nullable Onion onion;

  final Set<Form> forms() {
    return onion == null
        ? Set.of(Form.DET, Form.OPE)
        : Set.of(onion == Onion.eq ? Form.DET : Form.OPE);
  }

  @Command(
      name = "peel",
      description =
          "Open a sealed onion, so that the server can use it and learns what it reveals.",
      footer = {"", RESUMES, "Example: cipolla peel --db jdbc:mysql://host/hr --column jobs.grade"})
  static final class Peel extends LayerCommand {
    @Override
    void run(LiveChange change) throws SQLException {
      change.setLayers(column, forms(), false);
    }
  }

  @Command(
      name = "seal",
      description = "Put a fresh random layer on an onion, so that it reveals nothing.",
      footer = {"", RESUMES, "Example: cipolla seal --db jdbc:mysql://host/hr --column jobs.grade"})
  static final class Seal extends LayerCommand {
    @Override
    void run(LiveChange change) throws SQLException {
      change.setLayers(column, forms(), true);
    }
  }
}
