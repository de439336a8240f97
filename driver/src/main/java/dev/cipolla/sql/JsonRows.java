package dev.cipolla.sql;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What JSON_TABLE makes of a document: a row for each value that the path leads to. */
public record JsonRows(String path, List<Item> items) {
  /** An entry of COLUMNS. */
  public sealed interface Item {}

  /** NESTED PATH. */
  public record Nested(JsonRows rows) implements Item {}

  /**
   * A column.
   *
   * @param type as CAST would have it, with any COLLATE; null for FOR ORDINALITY
   * @param exists whether it only tells if the path leads anywhere
   */
  public record Field(
      String name,
      @Nullable String type,
      boolean exists,
      String path,
      Fallback onEmpty,
      Fallback onError)
      implements Item {}

  /** ERROR, or else a value's text, which is null for NULL. */
  public record Fallback(boolean fails, @Nullable String text) {
    static final Fallback NULL = new Fallback(false, null);
  }

  /** The columns in their order, nested ones included. */
  public List<Field> fields() {
    return items.stream()
        .flatMap(
            item ->
                item instanceof Nested nested
                    ? nested.rows().fields().stream()
                    : Stream.of((Field) item))
        .toList();
  }
}
