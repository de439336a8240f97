package dev.cipolla.schema;

import dev.cipolla.value.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * A column as a definition writes it. Its type stays text, because the collation may come from the
 * table's options, which follow.
 *
 * @param column all but the type, which is OPAQUE
 * @param binary has the BINARY attribute, which asks for the character set's _bin collation
 * @param saysNull has an explicit NULL
 * @param unknown the first attribute that only the server understands
 */
public record ColumnSpec(
    Column column,
    String type,
    @Nullable String charset,
    @Nullable String collation,
    boolean binary,
    boolean saysNull,
    @Nullable String unknown) {

  public Column typed(SqlType resolved) {
    return column.withStorage(new Storage.Plain(resolved, column.name()), null);
  }
}
