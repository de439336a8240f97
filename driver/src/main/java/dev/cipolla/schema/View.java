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
 * @param check which conditions a row that is written through it must meet
 */
public record View(
    String name,
    List<String> columns,
    String sql,
    String written,
    @Nullable Definer definer,
    CheckOption check) {
  public enum CheckOption {
    NONE,
    /** Its own, and those of the views below it that have an option themselves. */
    LOCAL,
    /** Its own, and those of all views below it. */
    CASCADED
  }

  public View(String name, List<String> columns, String sql) {
    this(name, columns, sql, sql, null, CheckOption.NONE);
  }

  public View withName(String newName) {
    return new View(newName, columns, sql, written, definer, check);
  }

  public View withCheck(CheckOption option) {
    return new View(name, columns, sql, written, definer, option);
  }
}
