package dev.cipolla.databases.oracle;

import dev.cipolla.dialect.Alteration;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Keeps a key in force while it moves to other columns. Each step commits by itself, so a duplicate
 * could be written between dropping the old key and adding the new one. A unique index on the new
 * columns therefore comes first, and the new key then takes it as its own.
 *
 * @param allowsTwins whether two indexes may have the same columns
 */
record KeyHandover(Alteration change, boolean allowsTwins) {
  /**
   * The index that comes ahead of a new key, on its columns as they are named before the change.
   */
  Optional<Table.Index> forerunner(Table.Index key) {
    boolean replacesKey =
        key.isKey() && change.droppedIndexes().stream().anyMatch(Table.Index::isKey);
    return partsBefore(key)
        .filter(
            parts ->
                replacesKey
                    && (allowsTwins
                        || change.before().indexes().stream()
                            .noneMatch(old -> old.parts().equals(parts))))
        .map(
            parts ->
                new Table.Index(
                    Names.helper("k", parts.toString(), key.name()),
                    Table.IndexKind.UNIQUE,
                    parts,
                    key.options(),
                    false));
  }

  /** Whether a new key on the same columns takes over the index of one that is dropped. */
  boolean passesOn(Table.Index old) {
    return change.addedIndexes().stream().anyMatch(key -> inherits(key, old));
  }

  boolean inherits(Table.Index key) {
    return change.droppedIndexes().stream().anyMatch(old -> inherits(key, old));
  }

  private boolean inherits(Table.Index key, Table.Index old) {
    return !allowsTwins
        && OracleDdl.fitsConstraint(key)
        && old.isKey()
        && partsBefore(key).equals(Optional.of(old.parts()));
  }

  /** Nothing if one of its columns is new. */
  private Optional<List<Table.Part>> partsBefore(Table.Index key) {
    List<Table.Part> parts = new ArrayList<>();
    for (Table.Part part : key.parts()) {
      Column source = change.after().column(part.text()).flatMap(change::source).orElse(null);
      if (part.expression()) {
        parts.add(part);
      } else if (source != null) {
        parts.add(part.on(source.name(), source.name(), null));
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(parts);
  }
}
