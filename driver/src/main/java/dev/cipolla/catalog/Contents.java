package dev.cipolla.catalog;

import dev.cipolla.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One revision of the catalog.
 *
 * @param collations the pinned weights, by name
 * @param unknown the optional fields of a newer driver, which every change keeps
 */
record Contents(
    long revision,
    Schema schema,
    @Nullable Pending pending,
    Map<String, byte[]> collations,
    List<TaggedField> unknown) {
  static final Contents NONE = new Contents(0, Schema.EMPTY, null, Map.of(), List.of());

  Contents withSchemas(Schema now, @Nullable Pending announced) {
    return new Contents(revision, now, announced, collations, unknown);
  }

  Contents withUnknown(TaggedField field) {
    List<TaggedField> all = Stream.concat(unknown.stream(), Stream.of(field)).toList();
    return new Contents(revision, schema, pending, collations, all);
  }
}
