package dev.cipolla.catalog;

import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One revision of the catalog.
 *
 * @param collations the pinned weights, by name
 * @param retired the earlier definitions of tables, oldest first, by which their dumps can be read
 * @param unknown the optional fields of a newer driver, which every change keeps
 */
record Contents(
    long revision,
    Schema schema,
    @Nullable Pending pending,
    Map<String, byte[]> collations,
    List<Table> retired,
    List<TaggedField> unknown) {
  static final Contents NONE = new Contents(0, Schema.EMPTY, null, Map.of(), List.of(), List.of());

  Contents withSchemas(Schema now, @Nullable Pending announced) {
    return new Contents(revision, now, announced, collations, retired, unknown);
  }

  Contents withRetired(List<Table> tables) {
    return new Contents(revision, schema, pending, collations, tables, unknown);
  }

  Contents withUnknown(TaggedField field) {
    List<TaggedField> all = Stream.concat(unknown.stream(), Stream.of(field)).toList();
    return new Contents(revision, schema, pending, collations, retired, all);
  }
}
