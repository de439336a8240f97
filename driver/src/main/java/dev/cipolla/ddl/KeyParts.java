package dev.cipolla.ddl;

import dev.cipolla.dialect.GenerationRules;
import dev.cipolla.error.Errors;
import dev.cipolla.policy.Policy;
import dev.cipolla.policy.Rule;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.RowExpressions;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Gives a draft a hidden generated column for each part of an index that the server cannot take
 * from cells: an expression on protected data, or the prefix of a protected column in a key.
 */
final class KeyParts {
  private final Draft draft;
  private final DdlContext ddl;
  private final Syntax syntax;

  /** The hidden columns from before the statement that no part has taken yet. */
  private final List<Column> former;

  KeyParts(Draft draft) {
    this.draft = draft;
    this.ddl = draft.ddl;
    this.syntax = ddl.dialect.syntax().standard();
    this.former = new ArrayList<>(draft.base.columns());
    former.removeAll(draft.base.declared().columns());
  }

  void add(Table table) throws SQLException {
    for (Table.Index index : table.indexes()) {
      for (int i = 0; i < index.parts().size(); i++) {
        Table.Part part = index.parts().get(i);
        String name = Names.keyPart(index.name(), i);
        if (part.expression()) {
          addExpression(table, index, name, part.text());
        } else if (part.prefix() > 0 && index.isKey()) {
          addPrefix(table, name, table.column(part.text()).orElseThrow(), part.prefix());
        }
      }
    }
  }

  private void addPrefix(Table table, String name, Column source, int length) throws SQLException {
    SqlType whole = source.type();
    if (!draft.protects(source) || !(whole.kind().isText() || whole.kind().isBinary())) {
      return;
    }
    GeneratedColumns.rules(
        ddl, "a unique key on the start of " + table.name() + "." + source.name());
    SqlType type =
        whole.kind().isBinary()
            ? SqlType.of(Kind.VARBINARY, length, 0)
            : SqlType.of(whole.kind() == Kind.CHAR ? Kind.CHAR : Kind.VARCHAR, length, 0)
                .withCollation(whole.collation(), 2);
    String sql = "LEFT(" + SqlText.name(source.name(), syntax) + ", " + length + ")";
    add(table, Column.hidden(name, type, source.nullable(), sql), true, List.of(source));
  }

  private void addExpression(Table table, Table.Index index, String name, String sql)
      throws SQLException {
    boolean isOld =
        draft.indexes.stream()
            .flatMap(old -> old.parts().stream())
            .anyMatch(part -> part.text().equals(sql));
    List<Column> sources = RowExpressions.columns(sql, isOld ? draft.base : table, syntax);
    if (sources.stream()
        .noneMatch(
            source ->
                draft.protects(
                    isOld
                        ? draft.former(source.name()).map(slot -> slot.now).orElse(source)
                        : source))) {
      return;
    }
    GenerationRules rules =
        GeneratedColumns.rules(ddl, "the expression in the index " + index.name());
    for (Column source : isOld ? sources : List.<Column>of()) {
      Optional<Draft.Slot> kept = draft.former(source.name());
      if (kept.filter(slot -> source.isNamed(slot.now.name())).isEmpty()) {
        rules.checkLoss(source.name(), kept.isEmpty(), true);
      }
    }
    Column hidden;
    try {
      rules.check(table, index, sql);
      SqlType type = DdlContext.columnFor(Checks.describe(ddl, table, sql)).type();
      rules.checkTypeOfKeyPart(type);
      hidden = Column.hidden(name, type, true, sql);
    } catch (SQLException e) {
      if (index.isKey() || !Errors.REFUSED.equals(e.getSQLState())) {
        throw e;
      }
      // An index that only speeds reads up can do without values.
      hidden = Column.hidden(name, SqlType.of(Kind.TINYINT), true, "NULL");
    }
    add(table, hidden, index.isKey(), sources);
  }

  private void add(Table table, Column hidden, boolean isKey, List<Column> sources)
      throws SQLException {
    Rule rule = GeneratedColumns.inherited(isKey);
    Column old =
        former.stream()
            .filter(
                column ->
                    column.definition().equals(hidden.definition())
                        && column.type().equals(hidden.type())
                        && Rules.of(column.storage()).equals(rule))
            .findFirst()
            .filter(unused -> !draft.changes(sources))
            .orElse(null);
    former.remove(old);
    Storage storage =
        old != null
            ? old.storage()
            : Storages.create(
                Policy.EMPTY.with(table.name(), hidden.name(), rule),
                table.name(),
                hidden,
                ddl.schema().format());
    Draft.Slot slot = new Draft.Slot(old, hidden.withStorage(storage, null));
    slot.regenerated = old == null;
    draft.slots.add(slot);
  }
}
