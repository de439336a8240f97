package dev.cipolla.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A view over protected tables. It lives in the catalog alone.
 *
 * @param columns its column names, fixed when it was created
 * @param sql its query, with the definer's account in place of CURRENT_USER where that applies
 * @param written its query without that change
 * @param definer null if none was stored with it
 */
public record View(
    String name, List<String> columns, String sql, String written, @Nullable Definer definer) {
  public View(String name, List<String> columns, String sql) {
    this(name, columns, sql, sql, null);
  }

  public View withName(String newName) {
    return new View(newName, columns, sql, written, definer);
  }
}
