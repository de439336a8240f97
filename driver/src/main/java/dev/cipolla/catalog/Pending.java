package dev.cipolla.catalog;

import dev.cipolla.schema.Schema;
import java.util.List;

/**
 * DDL that may or may not have run. The catalog records it beforehand, so that anyone can tell from
 * the table itself which schema holds: no lock is needed, and a crash loses nothing.
 *
 * @param next the schema once it has run
 * @param marker a column of {@code table}, which is there afterwards if {@code appears} is set, and
 *     gone otherwise
 * @param undo statements that clear up if it did not run
 * @param finish statements that follow if it did
 */
public record Pending(
    Schema next,
    String table,
    String marker,
    boolean appears,
    List<String> undo,
    List<String> finish) {
  Pending withNext(Schema schema) {
    return new Pending(schema, table, marker, appears, undo, finish);
  }
}
