package dev.cipolla.ddl;

import dev.cipolla.error.Errors;
import dev.cipolla.policy.Policy;
import dev.cipolla.policy.Rule;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.ColumnSpec;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.Storage;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;

/**
 * Decides how a draft's columns are stored. The policy rules on new names; a protected column keeps
 * its onions whatever it is renamed or changed to.
 */
final class Protection {
  private final Draft draft;
  private final DdlContext ddl;
  private final String table;

  Protection(Draft draft) {
    this.draft = draft;
    this.ddl = draft.ddl;
    this.table = draft.base.name();
  }

  void apply(Draft.Slot slot) throws SQLException {
    Column old = slot.old;
    Column column = slot.now;
    Storage storage;
    if (old != null && old.storage() instanceof Storage.Encrypted stored) {
      storage = keep(old, stored, column);
    } else if ((old == null || !old.isNamed(column.name()))
        && !Rules.of(draft.policy, table, column).isPlain()) {
      storage = Storages.create(draft.policy, table, column, ddl.schema().format());
    } else {
      return;
    }
    store(slot, storage);
  }

  /** Gives the column its cells, if the driver understands its whole definition. */
  void store(Draft.Slot slot, Storage storage) throws SQLException {
    Column column = slot.now;
    ColumnSpec spec = slot.spec;
    if (spec != null && spec.unknown() != null) {
      throw Errors.refusal(
          "an attribute ("
              + spec.unknown()
              + ") of the protected column "
              + table
              + "."
              + column.name(),
          "Leave it out.");
    }
    slot.now = column.withStorage(storage, null);
    if (spec != null || slot.newDefault) {
      ddl.schemas.validate(slot.now);
      slot.now = Defaults.normalise(ddl, slot.now);
    }
  }

  private Storage keep(Column old, Storage.Encrypted stored, Column column) throws SQLException {
    Rule rule = Rules.of(stored);
    Policy own = draft.policy.with(table, column.name(), rule);
    if (!old.isNamed(column.name())) {
      draft.policy = own;
    }
    Storages.requireEncryptable(table, column);
    if (holdsAsItIs(stored.type(), column.type())) {
      return new Storage.Encrypted(
          column.type(), stored.keyId(), stored.encoding(), stored.cells());
    }
    // Under a wildcard, onions that the new type cannot have are dropped rather than refused.
    return Storages.create(
        draft.policy.names(table, column.name()) ? own : draft.policy.with(table, "*", rule),
        table,
        column,
        ddl.schema().format());
  }

  /** True if every stored cell stays as it is under the new type. */
  static boolean holdsAsItIs(SqlType old, SqlType type) {
    boolean varies =
        Set.of(Kind.VARCHAR, Kind.TEXT, Kind.VARBINARY, Kind.BLOB).contains(old.kind());
    return old.equals(type)
        || (varies
            && old.kind() == type.kind()
            && old.length() <= type.length()
            && Objects.equals(old.collation(), type.collation()));
  }
}
