package dev.cipolla.admin;

import dev.cipolla.dialect.Sql;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Takes a table's secondary indexes off while its rows are loaded. Ciphertexts arrive in random
 * order, and sorting them once is much cheaper than inserting each. The journal keeps the
 * definitions, which name physical columns only.
 */
final class DeferredIndexes {
  private final Endpoint target;
  private final Journal journal;
  private final int number;
  private final String name;

  DeferredIndexes(Endpoint target, Journal journal, int number, String name) {
    this.target = target;
    this.journal = journal;
    this.number = number;
    this.name = name;
  }

  void drop() throws SQLException {
    Table table = target.table(name);
    String leader = table.primaryKey().map(key -> key.parts().get(0).text()).orElse("");
    // An AUTO_INCREMENT column must lead some index at all times.
    for (Column column : table.columns()) {
      if (column.autoIncrement() && !column.isNamed(leader)) {
        return;
      }
    }
    Map<String, String> indexes = present();
    if (Scan.key(table).isEmpty() || indexes.isEmpty()) {
      return;
    }
    if (journal.indexes(number).isEmpty()) {
      journal.recordIndexes(number, List.copyOf(indexes.values()));
    }
    alter("DROP INDEX ", List.copyOf(indexes.keySet()));
  }

  /** Does nothing if none were dropped, or if they are back. */
  void restore(Progress progress) throws SQLException {
    List<String> missing = journal.indexes(number);
    if (!missing.isEmpty() && present().isEmpty()) {
      progress.note("Indexing " + name);
      alter("ADD ", missing);
    }
  }

  private Map<String, String> present() throws SQLException {
    return target.io().secondaryIndexes(target.raw(), target.quote(name));
  }

  private void alter(String verb, List<String> items) throws SQLException {
    String clauses = items.stream().map(item -> verb + item).collect(Collectors.joining(", "));
    Sql.execute(target.raw(), "ALTER TABLE " + target.quote(name) + " " + clauses);
  }
}
