package dev.cipolla.cli;

import dev.cipolla.admin.LiveChange;
import dev.cipolla.policy.ColumnName;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "rotate",
    description = "Replace a column's data key, or the master key.",
    footer = {
      "",
      ChangeCommand.RESUMES,
      "If a master key has leaked, run 'cipolla rekey' instead.",
      "Example: cipolla rotate --db jdbc:mysql://host/hr --column employees.email"
    })
final class RotateCommand extends ChangeCommand {
  /** The key to replace. */
  static final class Key {
    @Option(
        names = "--column",
        paramLabel = "TABLE.COLUMN",
        converter = ColumnArgument.class,
        description = "Re-encrypt this column, and those that share its key.")
    @Nullable ColumnName column;

    @Option(
        names = "--master",
        paramLabel = "URI",
        description = "Put this master key in place of the one in use. " + KeysCommand.NEW_KEY)
    @Nullable String master;
  }

  @ArgGroup(multiplicity = "1")
  Key key = new Key();

  @Override
  void run(LiveChange change) throws SQLException {
    if (key.master != null) {
      change.masterKeys().replace(KeysCommand.newKey(key.master));
    } else {
      change.rotate(Objects.requireNonNull(key.column));
    }
  }
}
