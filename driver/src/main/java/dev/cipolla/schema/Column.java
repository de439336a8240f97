package dev.cipolla.schema;

import dev.cipolla.value.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a plain or protected table.
 *
 * @param defaultSql an expression, as in {@code 'new'} or {@code CURRENT_TIMESTAMP(6)}
 * @param stampsUpdates has ON UPDATE CURRENT_TIMESTAMP
 * @param generated computed by the server, and so never written
 * @param invisible left out of {@code *}
 * @param storage what readers use
 * @param shadow a second storage that writers fill too while the column is being changed
 */
public record Column(
    String name,
    boolean nullable,
    @Nullable String defaultSql,
    boolean stampsUpdates,
    boolean autoIncrement,
    boolean generated,
    boolean invisible,
    Storage storage,
    @Nullable Storage shadow) {
  public SqlType type() {
    return storage.type();
  }

  /** True if only the driver can write it. */
  public boolean isProtected() {
    return storage instanceof Storage.Encrypted || shadow != null;
  }
}
