package dev.cipolla.engine;

import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.catalog.TableName;
import dev.cipolla.dialect.Sql;
import dev.cipolla.plan.bind.Mentions;
import dev.cipolla.schema.SqlText;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.StatementKind;
import dev.cipolla.sql.Tokens;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
        if (routed.cache().catalog().policy().hasDefault()
            && part.route() == Routed.Route.UNCHANGED
            && shape.kind().readsOrWritesRows()
            && routed.cache().catalog().equals(store.current())) {
          requireTables(part, routed.cache(), store, raw);
        }
      }
    }
  }

  /** A mistyped name gets the server's own error, from a query without the statement's values. */
  private static void requireTables(
      Routed.Part part, PlanCache cache, CatalogStore store, Connection raw) throws SQLException {
    Shape shape = part.shape();
    if (cache.unguarded.get(shape.key()) != null) {
      return;
    }
    for (TableName table : part.tables()) {
      if (store.lacks(raw, table) && isTable(table, part)) {
        String name =
            Stream.concat(Stream.ofNullable(table.database()), Stream.of(table.name()))
                .map(word -> SqlText.name(word, shape.syntax()))
                .collect(Collectors.joining("."));
        Sql.rows(raw, "SELECT 1 FROM " + name + " WHERE 1 = 0");
      }
    }
    cache.unguarded.put(shape.key(), true);
  }

  /** The lexer also lists some columns, and the tables that a WITH defines. */
  private static boolean isTable(TableName table, Routed.Part part) {
    Shape shape = part.shape();
    for (Tokens in = shape.tokens(); !in.atEnd(); ) {
      boolean defines =
          Stream.of("WITH", "RECURSIVE", ",").anyMatch(in.peek(-1)::is)
              && shape.words().contains("with");
      if (in.next().text().equalsIgnoreCase(table.name())
          && defines
          && (in.at("AS", "(") || in.at("("))) {
        return false;
      }
    }
    try {
      return Mentions.of(shape.parseTopLevel().statement()).tables().stream()
          .anyMatch(
              named ->
                  named.name().equals(table.name())
                      && Objects.equals(named.database(), table.database()));
    } catch (SQLException unreadable) {
      return shape.kind() == StatementKind.WRITE && table.equals(part.tables().get(0));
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
