package dev.cipolla.admin;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.error.Errors;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/**
 * What a command's user cannot see of a database. The server leaves such objects out of its lists,
 * so a command would take them for absent.
 *
 * @param missing each privilege with the kind of object that it shows
 */
record Visibility(String database, Map<String, String> missing) {
  static Visibility of(Connection raw, Dialect dialect) throws SQLException {
    String database = String.valueOf(dialect.schemas().database(raw));
    return new Visibility(
        dialect.quote(database), BulkIo.of(raw, dialect).missingPrivileges(raw, database));
  }

  boolean hidesTables() {
    return missing.containsKey("SELECT");
  }

  /** {@code otherwise} is a sentence on another way to go on, or empty. */
  void requireAll(String otherwise) throws SQLException {
    if (!missing.isEmpty()) {
      throw Errors.denied(
          "This user cannot see all the "
              + String.join(", ", missing.values())
              + " of "
              + database
              + ", and the command would miss them",
          ("Nothing was written. Connect as another user, or GRANT "
                  + String.join(", ", missing.keySet())
                  + " ON "
                  + database
                  + ".* to this one. "
                  + otherwise)
              .strip());
    }
  }
}
