package dev.cipolla.ddl;

import dev.cipolla.change.Layouts;
import dev.cipolla.dialect.SchemaTrait;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.RowExpressions;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.TableOptions;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Refuses what the server could not uphold on a table's stored forms, or could only with a
 * protected value.
 */
final class Constraints {
  private final DdlContext ddl;
  private final Schema schema;

  /** {@code schema} has the tables as they are going to be. */
  Constraints(DdlContext ddl, Schema schema) {
    this.ddl = ddl;
    this.schema = schema;
  }

  void check(Table table) throws SQLException {
    for (Column column : table.columns()) {
      String computed = column.defaultSql();
      if (computed != null && !column.isProtected()) {
        requirePlain(computed, table, "the plain column " + column.name() + ", which is computed");
      }
    }
    if (table.options().toUpperCase(Locale.ROOT).contains("PARTITION")) {
      requirePlain(table.options(), table, "partitions that are chosen");
      Tokens options = Tokens.of(table.options(), ddl.dialect.syntax());
      options.until("PARTITION");
      if (!options.atEnd() && table.hasProtectedColumns() && table.primaryKey().isEmpty()) {
        throw Errors.refusal(
            "partitions of "
                + table.name()
                + ", which the policy protects and which has no primary key",
            "Give it a primary key with the columns that choose the partition.");
      }
    }
    if (table.hasProtectedColumns() && TableOptions.lackTransactions(table.options())) {
      throw Errors.refusal(
          "to protect " + table.name() + " in an engine without transactions", "Use InnoDB.");
    }
    BoundTables.check(ddl, table);
    for (Table.Index index : table.indexes()) {
      check(table, index);
    }
    for (Table.ForeignKey key : table.foreignKeys()) {
      check(table, key);
    }
  }

  /** Checks the foreign keys that protected tables have to this one. */
  void checkChildren(Table parent) throws SQLException {
    for (Table child : schema.tables()) {
      for (Table.ForeignKey key : child.foreignKeys()) {
        if (key.parent().equals(parent.name())) {
          check(child, key);
        }
      }
    }
  }

  void requirePlain(String sql, Table table, String what) throws SQLException {
    Optional<Column> column = ddl.layouts.protectedIn(sql, table);
    if (column.isPresent()) {
      throw Errors.refusal(
          what + " from the protected column " + name(table, column.get()),
          "The server cannot read that column; leave this out.");
    }
  }

  private void check(Table table, Table.Index index) throws SQLException {
    boolean isKey = index.isKey();
    for (Table.Part part : index.parts()) {
      if (part.expression()) {
        continue;
      }
      Column column = table.column(part.text()).orElseThrow();
      if (!column.isProtected()) {
        continue;
      }
      Kind kind = column.type().kind();
      if (index.kind() == Table.IndexKind.FULLTEXT) {
        FullTextKeys.check(table, index);
      } else if (!isKey && index.kind() != Table.IndexKind.ORDINARY) {
        throw Errors.refusal(
            "a " + index.kind() + " index on the protected column " + name(table, column),
            "Make the column plain in the policy.");
      } else if (part.prefix() == 0
          && (kind == Kind.TEXT || kind == Kind.BLOB)
          && !ddl.schemas.has(SchemaTrait.INDEXES_WHOLE_TEXTS)) {
        throw Fault.KEY_WITHOUT_LENGTH.error(
            "BLOB/TEXT column '"
                + column.name()
                + "' used in key specification without a key length");
      } else if (isKey && part.prefix() == 0) {
        requireEquality(table, column, "a unique key on ");
      }
    }
  }

  private void check(Table child, Table.ForeignKey key) throws SQLException {
    Optional<Table> known =
        key.parent().equals(child.name()) ? Optional.of(child) : schema.table(key.parent());
    Table parent = known.isPresent() ? known.get() : ddl.find(key.parent()).orElse(null);
    if (parent == null && key.link() == Table.Link.WAITING && key.parentColumns().isEmpty()) {
      throw ddl.missing(key.parent());
    } else if (key.columns().size() != key.parentColumns().size()) {
      throw Fault.FOREIGN_KEY_COLUMN_COUNT.error(
          "Incorrect foreign key definition for '"
              + key.name()
              + "': Key reference and table reference don't match");
    }
    for (int i = 0; i < key.columns().size(); i++) {
      Column own = child.column(key.columns().get(i)).orElseThrow();
      String name = key.parentColumns().get(i);
      Column theirs =
          parent == null
              ? null
              : parent
                  .column(name)
                  .orElseThrow(
                      () ->
                          Fault.UNKNOWN_PARENT_COLUMN.error(
                              "Failed to add the foreign key constraint. Missing column '"
                                  + name
                                  + "' for constraint '"
                                  + key.name()
                                  + "' in the referenced table '"
                                  + key.parent()
                                  + "'"));
      // A wildcard may yet pass over a parent that does not exist.
      boolean parentProtected =
          theirs != null
              ? theirs.isProtected()
              : !schema.policy().rule(key.parent(), name).isPlain()
                  && (own.isProtected() || schema.policy().names(key.parent(), name));
      if (own.isProtected() != parentProtected) {
        throw Errors.refusal(
            "the foreign key from "
                + name(child, own)
                + " to "
                + key.parent()
                + "."
                + name
                + ", of which only one is protected",
            "Give both columns 'eq' in the policy, or make both plain.");
      }
      if (own.isProtected()) {
        requireEquality(child, own, "a foreign key on ");
        if (parent != null && theirs != null) {
          requireParent(key, own, parent, theirs);
        }
      }
      if (key.writesChild()) {
        checkCascade(child, key, own);
      }
    }
  }

  private void requireParent(Table.ForeignKey key, Column own, Table parent, Column theirs)
      throws SQLException {
    requireEquality(parent, theirs, "a foreign key to ");
    if (!ddl.schemas.canReference(own.type(), theirs.type())) {
      throw Fault.INCOMPATIBLE_FOREIGN_KEY.error(
          "Referencing column '"
              + own.name()
              + "' and referenced column '"
              + theirs.name()
              + "' in foreign key constraint '"
              + key.name()
              + "' are incompatible.");
    }
    if (key.link() == Table.Link.WAITING
        && parent.indexes().stream()
            .noneMatch(index -> index.unique() && index.startsWith(key.parentColumns()))) {
      throw Fault.NO_PARENT_KEY.error(
          "Failed to add the foreign key constraint. Missing unique key for constraint '"
              + key.name()
              + "' in the referenced table '"
              + parent.name()
              + "'");
    }
  }

  private void checkCascade(Table child, Table.ForeignKey key, Column column) throws SQLException {
    if (column.isProtected() && (key.onUpdate() + key.onDelete()).contains("DEFAULT")) {
      throw Errors.refusal(
          "SET DEFAULT on "
              + name(child, column)
              + ", whose default the server does not know, as the policy protects it",
          "Use SET NULL or CASCADE.");
    }
    for (Table.Check check : child.constraints()) {
      if (ddl.layouts.protectedIn(check.sql(), child).isPresent()
          && SqlText.names(check.sql(), ddl.dialect.syntax())
              .contains(column.name().toLowerCase(Locale.ROOT))) {
        throw Fault.CHECK_ON_CASCADED_COLUMN.error(
            "Column '"
                + column.name()
                + "' cannot be used in a check constraint '"
                + check.name()
                + "': needed in a foreign key constraint '"
                + key.name()
                + "' referential action.");
      }
    }
    if (CheckedColumns.of(ddl, child).contains(column.name().toLowerCase(Locale.ROOT))
        || RowExpressions.sourcesOfComputed(child, ddl.dialect.syntax()).contains(column)) {
      throw Errors.refusal(
          "a foreign key that changes "
              + name(child, column)
              + ", on which a protected generated column or a CHECK of protected columns depends",
          "Use ON DELETE CASCADE or RESTRICT alone.");
    }
  }

  private static void requireEquality(Table table, Column column, String what) throws SQLException {
    if (Layouts.keyCell(column.storage()).isEmpty()) {
      throw Errors.refusal(
          what + name(table, column) + ", which has no open 'eq' onion",
          "A key needs 'eq' in the policy, and cannot be sealed.");
    }
  }

  private static String name(Table table, Column column) {
    return table.name() + "." + column.name();
  }

  /** The table with its protected foreign keys waiting where their parent does not exist yet. */
  static Table awaitParents(DdlContext ddl, Table table) throws SQLException {
    List<Table.ForeignKey> keys = new ArrayList<>();
    Set<String> existing =
        ddl.schema().table(table.name()).stream()
            .flatMap(old -> old.foreignKeys().stream())
            .map(Table.ForeignKey::name)
            .collect(Collectors.toSet());
    for (Table.ForeignKey key : table.foreignKeys()) {
      boolean waits =
          !existing.contains(key.name())
              && isProtected(table, key)
              && !key.parent().equals(table.name())
              && ddl.find(key.parent()).isEmpty();
      if (waits && ddl.schemas.changes().checksForeignKeys(ddl.raw)) {
        throw Fault.UNKNOWN_PARENT.error(
            "Failed to open the referenced table '" + key.parent() + "'");
      }
      keys.add(waits ? key.withLink(Table.Link.WAITING) : key);
    }
    return table.withForeignKeys(keys);
  }

  static boolean isProtected(Table table, Table.ForeignKey key) {
    return key.columns().stream().anyMatch(name -> table.column(name).orElseThrow().isProtected());
  }
}
