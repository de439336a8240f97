package dev.cipolla.schema;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table, or a view that lives on the server, in logical names.
 *
 * @param marker the physical column that every rewritten statement names, so that it fails once the
 *     layout has changed. It is a NOT NULL integer without a default, and rows hold 0. Null for a
 *     plain table.
 * @param hiddenKey the physical primary key of a protected table that declares none: 16 bytes from
 *     {@link HiddenKeys}
 * @param checks the CHECKs that the driver applies; the server has the others
 */
public record Table(
    String name,
    List<Column> columns,
    List<Index> indexes,
    List<ForeignKey> foreignKeys,
    List<Check> checks,
    @Nullable String marker,
    @Nullable String hiddenKey) {
  public record Index(String name, List<String> columns, boolean primary, boolean unique) {}

  public record ForeignKey(
      String name,
      List<String> columns,
      String parent,
      List<String> parentColumns,
      String onUpdate,
      String onDelete) {}

  public record Check(String name, String sql) {}

  public boolean isProtected() {
    return marker != null;
  }

  public Optional<Column> column(String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }
}
