package dev.cipolla.ddl;

import dev.cipolla.change.Mover;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Control;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Generation;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.RowExpressions;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Fills the generated columns and defaults that an ALTER TABLE adds or changes, before the table
 * switches to its new definition. Each is first a hidden column over the old ones, so that every
 * writer keeps it right while one UPDATE computes it in the rows that exist.
 */
final class ComingValues implements Mover.Coming {
  private final Draft draft;
  private final DdlContext ddl;
  private final Syntax syntax;
  private final Table after;
  private final List<Column> columns = new ArrayList<>();

  /** For each new column, in lower case, the old or hidden one that has its values. */
  private final Map<String, String> names = new HashMap<>();

  /** The server tries no row for a virtual column without an index, and gives what fits. */
  private boolean strict;

  /** {@code after} has the final cells. */
  ComingValues(Draft draft, Table after) throws SQLException {
    this.draft = draft;
    this.ddl = draft.ddl;
    this.syntax = ddl.dialect.syntax().standard();
    this.after = after;
    for (Draft.Slot slot : draft.slots) {
      if (slot.now.isComputed() && slot.regenerated) {
        provide(slot);
        strict |=
            slot.old != null
                || Generation.of(slot.now, syntax).orElseThrow().stored()
                || after.indexes().stream()
                    .anyMatch(index -> index.columns().contains(slot.now.name()));
      }
    }
  }

  /**
   * Has a new column's first value encrypted for each row, where one ciphertext in all would show
   * that they are equal.
   *
   * @param value as the cipher takes it
   */
  void addDefault(Column column, Storage.Encrypted stored, Object value) throws SQLException {
    // A TIMESTAMP is in UTC already, and must not be taken for a time in each writer's zone.
    SqlType type =
        column.type().kind() == Kind.TIMESTAMP
            ? SqlType.of(Kind.DATETIME, 0, column.type().scale())
            : column.type();
    Column hidden =
        Column.hidden(
            Names.coming(columns.size()), type, true, ddl.schemas.writer().literal(value, type));
    columns.add(
        hidden.withStorage(
            new Storage.Encrypted(type, stored.keyId(), stored.encoding(), stored.cells()), null));
    strict = true;
  }

  private void provide(Draft.Slot slot) throws SQLException {
    String key = slot.now.name().toLowerCase(Locale.ROOT);
    if (names.containsKey(key)) {
      return;
    } else if (slot.old != null && !slot.getsNewValues()) {
      names.put(key, slot.old.name());
      return;
    }
    String sql = expression(slot);
    Column hidden = Column.hidden(Names.coming(columns.size()), slot.now.type(), true, sql);
    Policy unreadable =
        Policy.EMPTY.with(after.name(), hidden.name(), GeneratedColumns.inherited(false));
    Storage storage =
        slot.now.isComputed()
            ? after.column(slot.now.name()).orElseThrow().storage()
            : Storages.create(unreadable, after.name(), hidden, ddl.schema().format());
    columns.add(hidden.withStorage(storage, null));
    names.put(key, hidden.name());
  }

  /** The column's new value, from the columns that exist while the change is under way. */
  private String expression(Draft.Slot slot) throws SQLException {
    Optional<Generation> generation = Generation.of(slot.now, syntax);
    if (generation.isPresent()) {
      for (Column source : RowExpressions.columns(generation.get().sql(), after, syntax)) {
        provide(draft.slot(source.name()).orElseThrow());
      }
      return RowExpressions.renamed(generation.get().sql(), names, syntax);
    } else if (slot.old != null) {
      return SqlText.name(slot.old.name(), syntax);
    }
    String given = slot.now.defaultSql();
    if (given != null && !Defaults.isConstant(ddl, given)) {
      throw Errors.refusal(
          "to add "
              + after.name()
              + "."
              + slot.now.name()
              + ", whose default is computed, together with a protected generated column that reads it",
          "Add them in two statements.");
    }
    Object initial = given == null ? Defaults.initial(ddl, slot.now) : null;
    return given != null
        ? given
        : initial == null ? "NULL" : ddl.schemas.writer().literal(initial, slot.now.type());
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public void fill() throws SQLException {
    List<String> assignments = new ArrayList<>();
    columns.forEach(column -> assignments.add(SqlText.name(column.name(), syntax) + " = DEFAULT"));
    for (Column column : draft.base.columns()) {
      // Assigning an ON UPDATE timestamp to itself keeps it still.
      if (column.stampsUpdates()) {
        assignments.add(
            SqlText.name(column.name(), syntax) + " = " + SqlText.name(column.name(), syntax));
      }
    }
    String sql =
        (strict ? "UPDATE " : "UPDATE IGNORE ")
            + SqlText.name(after.name(), syntax)
            + " SET "
            + String.join(", ", assignments);
    // An empty table may keep the triggers that the server runs.
    boolean empty =
        Sql.column(
                ddl.raw,
                "SELECT 1 FROM "
                    + ddl.dialect.quote(after.name())
                    + " "
                    + ddl.dialect.queries().limit("1", null))
            .isEmpty();
    try (ChangeSupport.Scope quiet =
        empty ? () -> {} : ddl.schemas.changes().withoutTriggers(ddl.raw, after.name())) {
      ddl.runner.run(
          Parser.statement(Tokens.of(sql, syntax)), Map.of(), Set.of(), Control.defaults());
    } finally {
      ddl.schemas.commitForDefinition(ddl.raw);
    }
  }
}
