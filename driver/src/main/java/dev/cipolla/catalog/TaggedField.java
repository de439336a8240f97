package dev.cipolla.catalog;

import java.util.Arrays;

/**
 * A part of the catalog that format 1 has no place for. A database gets one only when it uses the
 * feature, so older drivers go on reading every other database.
 *
 * @param required whether a driver that does not know the tag must refuse the catalog. It keeps an
 *     optional field as it is, so that field must do no harm once the schema has moved on.
 */
record TaggedField(String tag, boolean required, byte[] payload) {
  @Override
  public boolean equals(Object other) {
    return other instanceof TaggedField field
        && tag.equals(field.tag)
        && required == field.required
        && Arrays.equals(payload, field.payload);
  }

  @Override
  public int hashCode() {
    return tag.hashCode();
  }
}
