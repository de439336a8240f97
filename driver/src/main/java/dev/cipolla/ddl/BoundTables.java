package dev.cipolla.ddl;

import dev.cipolla.change.Layouts;
import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.error.Errors;
import dev.cipolla.onion.RowKey;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps the cells of a bound table readable while its definition changes. */
final class BoundTables {
  private BoundTables() {}

  /** Refuses a bound table whose key the driver could not know or follow in every row. */
  static void check(DdlContext ddl, Table table) throws SQLException {
    if (!table.isBound()) {
      return;
    }
    List<Table.Part> parts = table.primaryKey().map(Table.Index::parts).orElse(List.of());
    QueryDialect queries = ddl.dialect.queries();
    if (!queries.has(QueryTrait.BINDS_ROWS)) {
      throw refusal(table, "on this database", "Take it out of 'bound' in the policy.");
    } else if (parts.isEmpty()
        || parts.stream().anyMatch(part -> part.expression() || part.prefix() > 0)) {
      throw refusal(
          table,
          "without a primary key of whole columns",
          "Give it one, or take it out of 'bound' in the policy.");
    }
    for (Column column : table.keyColumns()) {
      if (column.generated()
          || (column.autoIncrement()
              && !queries.has(QueryTrait.REMEMBERS_INSERT_ID)
              && queries.nextKey(table, column).isEmpty())) {
        throw refusal(
            table,
            "to the generated column " + column.name(),
            "Take it out of 'bound' in the policy.");
      } else if (!column.isProtected() && !RowKey.takes(column.type().kind())) {
        throw refusal(
            table,
            "to the plain " + column.type().kind() + " column " + column.name(),
            "Give that column [eq] in the policy.");
      } else if (table.foreignKeys().stream()
          .anyMatch(key -> key.writesChild() && key.columns().stream().anyMatch(column::isNamed))) {
        throw refusal(
            table,
            "to " + column.name() + ", which a foreign key changes on the server",
            "Use ON UPDATE RESTRICT, or take the table out of 'bound' in the policy.");
      }
    }
  }

  private static SQLException refusal(Table table, String how, String remedy) {
    return Errors.refusal("to bind the table " + table.name() + " " + how, remedy);
  }

  /** Refuses an ALTER TABLE after which stored cells would stand beside another key. */
  static void requireSameKey(Draft draft, Table after) throws SQLException {
    if (!draft.base.isBound() || !after.isBound()) {
      return;
    }
    List<Column> before = draft.base.keyColumns();
    boolean same = before.size() == after.keyColumns().size();
    for (int i = 0; same && i < before.size(); i++) {
      Column old = before.get(i);
      Column now = after.keyColumns().get(i);
      same =
          draft.former(old.name()).filter(slot -> now.isNamed(slot.now.name())).isPresent()
              && keyCell(old).equals(keyCell(now))
              && (old.autoIncrement() || !now.autoIncrement())
              && (Protection.holdsAsItIs(old.type(), now.type())
                  || widensInteger(old.type(), now.type()));
    }
    if (!same) {
      throw Errors.refusal(
          "to change the primary key of " + after.name() + ", to which the policy binds its cells",
          "Take the table out of 'bound' with 'cipolla migrate', change it, and bind it again.");
    }
  }

  private static boolean widensInteger(SqlType old, SqlType now) {
    return old.kind().isInteger()
        && now.kind().isInteger()
        && now.kind().compareTo(old.kind()) >= 0
        && (old.unsigned() == now.unsigned() || (old.unsigned() && now.kind() != old.kind()));
  }

  /** Empty for a plain column. */
  private static Optional<String> keyCell(Column column) {
    return column.storage() instanceof Storage.Encrypted stored
        ? Layouts.keyCell(stored)
        : Optional.empty();
  }

  /**
   * Gives new bound cells to each table whose key gets other cells than it has at {@code present}.
   */
  static Schema followKeys(Schema wanted, Schema present) {
    Schema result = wanted;
    for (Table table : wanted.tables()) {
      Table old = table.isBound() ? present.table(table.name()).orElse(null) : null;
      if (old != null && !keyCells(old).equals(keyCells(table))) {
        Set<String> stored =
            old.columns().stream()
                .flatMap(column -> column.storage().names().stream())
                .collect(Collectors.toSet());
        result =
            result.with(
                table.withColumns(
                    table.columns().stream().map(column -> renewed(column, stored)).toList()));
      }
    }
    return result;
  }

  private static List<Optional<String>> keyCells(Table table) {
    return table.keyColumns().stream().map(BoundTables::keyCell).toList();
  }

  private static Column renewed(Column column, Set<String> stored) {
    if (!(column.storage() instanceof Storage.Encrypted storage)) {
      return column;
    }
    return column.withStorage(
        storage.withCells(
            storage.cells().stream()
                .map(
                    cell ->
                        cell.bound() && stored.contains(cell.name())
                            ? cell.withName(Names.cell(column.name(), cell.form().name()))
                            : cell)
                .toList()),
        null);
  }
}
