package dev.cipolla.engine;

import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.catalog.TableName;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.StatementKind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Has the catalog compare a statement's tables with the server, before the statement is sent. */
final class TableGuard {
  /** These hold names alone, and some of them clear up a table that is in a bad state. */
  private static final Set<String> WITHOUT_VALUES =
      Set.of("DROP", "TRUNCATE", "GRANT", "REVOKE", "FLUSH", "LOCK", "UNLOCK", "USE");

  /** DDL holds values of a column only after one of these words. */
  private static final Set<String> BEFORE_VALUES =
      Set.of(
          "select",
          "default",
          "check",
          "enum",
          "set",
          "as",
          "values",
          "procedure",
          "function",
          "trigger",
          "event");

  private TableGuard() {}

  /** Asks the server only about tables whose lease has run out, and about those of DDL. */
  static void check(Routed routed, CatalogStore store, Connection raw) throws SQLException {
    for (Routed.Part part : routed.parts()) {
      Shape shape = part.shape();
      if (WITHOUT_VALUES.contains(shape.verb())) {
        continue;
      }
      if (shape.kind() == StatementKind.DEFINITION) {
        store.requireDefinable(
            raw, part.tables(), !Collections.disjoint(shape.words(), BEFORE_VALUES));
      } else {
        store.requireUsable(raw, part.tables());
      }
    }
  }

  /** The tables of statements that pass through, less those that the cache has met before. */
  static List<String> unseen(Routed routed) {
    List<String> unseen = new ArrayList<>();
    for (Routed.Part part : routed.parts()) {
      if (part.route() == Routed.Route.UNCHANGED
          && part.effects().contains(Routed.Effect.NAMES_TABLES)) {
        for (TableName table : part.tables()) {
          String key = table.database() + "\0" + table.name();
          if (routed.cache().unguarded.get(key) == null) {
            unseen.add(key);
          }
        }
      }
    }
    return unseen;
  }
}
