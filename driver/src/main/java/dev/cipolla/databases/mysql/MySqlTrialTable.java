package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.Sql;
import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Tries a table's definition on the server, as a temporary table. */
final class MySqlTrialTable {
  private static final String NAME = "cipolla_trial";

  /** Too many keys, parts or columns, too long a key or row, and a counter without a key. */
  private static final Set<Integer> LIMITS = Set.of(1069, 1070, 1071, 1075, 1117, 1118, 1709);

  private MySqlTrialTable() {}

  static Optional<SQLException> pastLimits(
      Connection raw, Table table, Function<Table, String> create) throws SQLException {
    // A temporary table can have none of what is left out here.
    Table trial =
        table
            .withName(NAME)
            .withForeignKeys(List.of())
            .withConstraints(List.of())
            .withIndexes(
                table.indexes().stream()
                    .filter(index -> index.kind() != Table.IndexKind.FULLTEXT)
                    .toList())
            .withOptions(
                table.options().replaceFirst("(?is)(/\\*!\\d+ )?\\bPARTITION BY\\b.*", ""),
                table.collation());
    try {
      Sql.execute(raw, create.apply(trial).replaceFirst("CREATE", "CREATE TEMPORARY"));
    } catch (SQLException e) {
      return LIMITS.contains(e.getErrorCode()) ? Optional.of(e) : Optional.empty();
    }
    Sql.execute(raw, "DROP TEMPORARY TABLE " + NAME);
    return Optional.empty();
  }
}
