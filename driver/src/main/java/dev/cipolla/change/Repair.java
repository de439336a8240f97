package dev.cipolla.change;

import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.catalog.Editor;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.schema.Job;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** Clears up after DDL whose connection was lost. */
public final class Repair {
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private Repair() {}

  /**
   * Repairs for a new connection, unless it may not, or another is at work or has the table in use.
   */
  public static void attempt(Connection raw, Dialect dialect, CatalogStore store)
      throws SQLException {
    if (!(store.isUnsettled() || isNeeded(store.current().schema()))
        || !raw.getAutoCommit()
        || raw.isReadOnly()
        || !store.keyring().isOwner()) {
      return;
    }
    try {
      Optional<Editor> editor = store.edit(raw, 0);
      if (editor.isPresent()) {
        try (Workbench bench = new Workbench(raw, dialect, editor.get(), () -> {}, PATIENCE)) {
          run(bench);
        }
      }
    } catch (SQLException e) {
      // The data is readable as it is, so a user without the right to repair may still connect.
      if (!raw.isValid(0)) {
        throw e;
      }
    }
  }

  private static boolean isNeeded(Schema schema) {
    Job job = schema.job();
    return job != null
        ? !job.resumable() || job.command().equals(Job.REGROUP)
        : schema.tables().stream()
            .anyMatch(table -> table.foreignKeys().stream().anyMatch(key -> isDue(key, schema)));
  }

  private static boolean isDue(Table.ForeignKey key, Schema schema) {
    return key.link() == Table.Link.WAITING && schema.table(key.parent()).isPresent();
  }

  /**
   * Undoes an unfinished conversion, finishes a regrouping, and links the foreign keys whose
   * parents have come.
   */
  public static void run(Workbench bench) throws SQLException {
    Job job = bench.schema().job();
    Mover mover = new Mover(bench);
    if (job != null && !job.resumable()) {
      mover.undo();
    } else if (job != null && job.command().equals(Job.REGROUP)) {
      mover.resume();
    }
    Schema schema = bench.schema();
    for (Table table : schema.tables()) {
      mover.relinkNow(table, key -> isDue(key, schema), Table.Link.STORED);
    }
  }
}
