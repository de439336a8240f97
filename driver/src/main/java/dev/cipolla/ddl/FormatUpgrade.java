package dev.cipolla.ddl;

import dev.cipolla.keys.Keyring;
import dev.cipolla.onion.Format;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Chooses the tables that go to the latest stored format together. */
final class FormatUpgrade {
  private FormatUpgrade() {}

  /** The schema with one more table converted, and with it all that share keys with it. */
  static Schema next(Schema schema) {
    Map<String, String> newKeys = new HashMap<>();
    Schema wanted = schema;
    for (boolean more = true; more; ) {
      more = false;
      for (Table table : wanted.tables()) {
        List<String> oldKeys =
            table.columns().stream()
                .flatMap(column -> outdated(column).stream())
                .map(Storage.Encrypted::keyId)
                .toList();
        if (!oldKeys.isEmpty()
            && (newKeys.isEmpty() || oldKeys.stream().anyMatch(newKeys::containsKey))) {
          wanted =
              wanted.with(
                  table.withColumns(
                      table.columns().stream().map(column -> converted(column, newKeys)).toList()));
          more = true;
        }
      }
    }
    return wanted;
  }

  private static Optional<Storage.Encrypted> outdated(Column column) {
    return column.storage() instanceof Storage.Encrypted stored
            && stored.encoding().format() != Format.LATEST
        ? Optional.of(stored)
        : Optional.empty();
  }

  private static Column converted(Column column, Map<String, String> newKeys) {
    return outdated(column)
        .map(
            stored ->
                column.withStorage(
                    Storages.rekey(
                        column.name(),
                        stored,
                        newKeys.computeIfAbsent(stored.keyId(), old -> Keyring.newKeyId()),
                        stored.encoding().in(Format.LATEST)),
                    null))
        .orElse(column);
  }
}
