package dev.cipolla.ddl;

import dev.cipolla.dialect.DdlWriter;
import dev.cipolla.dialect.SchemaTrait;
import dev.cipolla.error.Fault;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Gives a draft its indexes, foreign keys and CHECKs, named and ordered as the database would. */
final class DraftKeys {
  private final Draft draft;
  private final DdlContext ddl;
  private final DdlWriter writer;
  private final String table;

  DraftKeys(Draft draft) {
    this.draft = draft;
    this.ddl = draft.ddl;
    this.writer = ddl.schemas.writer();
    this.table = draft.base.name();
  }

  Table apply(Table base) throws SQLException {
    List<Table.Index> indexes = indexes();
    return base.withIndexes(indexes)
        .withForeignKeys(foreignKeys(indexes))
        .withConstraints(checks());
  }

  private List<Table.Index> indexes() throws SQLException {
    List<Table.Index> all = new ArrayList<>();
    for (Table.Index index : draft.indexes) {
      List<Table.Part> parts = new ArrayList<>();
      for (Table.Part part : index.parts()) {
        if (part.expression()) {
          parts.add(part);
        } else {
          draft
              .former(part.text())
              .ifPresent(slot -> parts.add(part.on(slot.now.name(), slot.now.name(), null)));
        }
      }
      if (ddl.schemas.has(SchemaTrait.DROPS_WITH_COLUMNS)
          ? parts.size() == index.parts().size()
          : !parts.isEmpty()) {
        all.add(index.withParts(parts));
      }
    }
    for (Table.Index index : draft.added.indexes()) {
      if (!index.implicit() || writer.indexesForeignKeys()) {
        Table.Index added = resolve(index);
        if (added.unique() && ddl.dialect.schemas().keysAdoptIndexes()) {

          all.removeIf(
              old ->
                  !old.primary()
                      && old.parts().equals(added.parts())
                      && (added.primary() || old.name().equals(added.name())));
        }
        all.add(added);
      }
    }
    for (int i = all.size() - 1; i >= 0; i--) {
      Table.Index index = all.remove(i);
      if (!index.implicit() || all.stream().noneMatch(other -> other.startsWith(index.columns()))) {
        all.add(i, index);
      }
    }
    List<Table.Index> named = new ArrayList<>();
    for (Table.Index index : all) {
      Predicate<String> taken =
          name -> named.stream().anyMatch(other -> other.name().equalsIgnoreCase(name));
      String name = writer.indexName(table, index, taken);
      if (index.primary() && named.stream().anyMatch(Table.Index::primary)) {
        throw Fault.SECOND_PRIMARY_KEY.error("Multiple primary key defined");
      } else if (taken.test(name)) {
        throw Fault.DUPLICATE_KEY_NAME.error("Duplicate key name '" + name + "'");
      }
      DdlContext.requireUnreserved(name);
      named.add(index.withName(name));
    }
    named.sort(Comparator.comparingInt(this::rank));
    return named;
  }

  private int rank(Table.Index index) {
    boolean nullable =
        index.columns().stream().anyMatch(name -> draft.slot(name).orElseThrow().now.nullable());
    return switch (index.kind()) {
      case PRIMARY -> 0;
      case UNIQUE -> nullable ? 2 : 1;
      case ORDINARY, SPATIAL -> 3;
      case FULLTEXT -> 4;
    };
  }

  private Table.Index resolve(Table.Index index) throws SQLException {
    List<Table.Part> parts = new ArrayList<>();
    for (Table.Part part : index.parts()) {
      if (part.expression()) {
        parts.add(part);
        continue;
      }
      Column column = slot(part.text()).now;
      if (parts.stream().anyMatch(earlier -> column.isNamed(earlier.text()))) {
        throw Fault.DUPLICATE_COLUMN.error("Duplicate column name '" + column.name() + "'");
      }
      boolean whole =
          part.prefix() == column.type().length()
              && column.type().kind() != Kind.TEXT
              && column.type().kind() != Kind.BLOB;
      parts.add(
          new Table.Part(
              column.name(),
              false,
              whole ? 0 : part.prefix(),
              part.descending(),
              column.name(),
              null));
    }
    return index.withParts(parts);
  }

  private Draft.Slot slot(String column) throws SQLException {
    return draft
        .slot(column)
        .orElseThrow(
            () ->
                Fault.UNKNOWN_KEY_COLUMN.error(
                    "Key column '" + column + "' doesn't exist in table"));
  }

  private List<Table.ForeignKey> foreignKeys(List<Table.Index> indexes) throws SQLException {
    Optional<Table.Index> primary = indexes.stream().filter(Table.Index::primary).findFirst();
    for (String name : primary.map(Table.Index::columns).orElse(List.of())) {
      Draft.Slot slot = slot(name);
      if (slot.spec != null && slot.spec.saysNull()) {
        throw Fault.NULLABLE_PRIMARY_KEY.error(
            "All parts of a PRIMARY KEY must be NOT NULL; if you need NULL in a key, use UNIQUE instead");
      }
      slot.now = slot.now.withNullable(false);
    }
    List<Table.ForeignKey> keys = new ArrayList<>();
    if (ddl.schemas.has(SchemaTrait.DROPS_WITH_COLUMNS)) {
      draft.foreignKeys.removeIf(
          key -> key.columns().stream().anyMatch(column -> draft.former(column).isEmpty()));
    }
    for (Table.ForeignKey key : draft.foreignKeys) {
      Table.ForeignKey kept =
          key.withColumns(renamed(key.columns(), key, Fault.COLUMN_IN_FOREIGN_KEY));
      keys.add(
          key.parent().equals(table)
              ? kept.withParent(
                  table, renamed(key.parentColumns(), key, Fault.COLUMN_IS_REFERENCED))
              : kept);
    }
    List<Table.ForeignKey> added = new ArrayList<>(draft.added.foreignKeys());
    added.addAll(writer.honoursInlineReferences() ? draft.added.inlineReferences() : List.of());
    List<String> names =
        new ArrayList<>(draft.base.foreignKeys().stream().map(Table.ForeignKey::name).toList());
    for (Table.ForeignKey key : added) {
      String name =
          key.name().isEmpty()
              ? writer.constraintName(table, key.columns(), true, names)
              : key.name();
      if (names.stream().anyMatch(name::equalsIgnoreCase)) {
        throw Fault.DUPLICATE_FOREIGN_KEY.error(
            "Duplicate foreign key constraint name '" + name + "'");
      }
      names.add(name);
      List<String> columns = new ArrayList<>();
      for (String column : key.columns()) {
        columns.add(slot(column).now.name());
      }
      String parent = ddl.local(key.parent());
      Optional<Table.Index> parentKey =
          parent.equals(table) || !key.parentColumns().isEmpty()
              ? primary
              : ddl.find(parent).flatMap(Table::primaryKey);
      List<String> parentColumns =
          key.parentColumns().isEmpty()
              ? parentKey.map(Table.Index::columns).orElse(List.of())
              : key.parentColumns();
      keys.add(key.withName(name).withColumns(columns).withParent(parent, parentColumns));
    }
    return keys;
  }

  private List<String> renamed(List<String> columns, Table.ForeignKey key, Fault ifDropped)
      throws SQLException {
    List<String> names = new ArrayList<>();
    for (String column : columns) {
      names.add(
          draft
              .former(column)
              .orElseThrow(
                  () ->
                      ifDropped.error(
                          "Cannot drop column '"
                              + column
                              + "': needed in a foreign key constraint '"
                              + key.name()
                              + "'"))
              .now
              .name());
    }
    return names;
  }

  /** A condition after its columns have been renamed. */
  private String withNewNames(String sql) throws SQLException {
    StringBuilder text = new StringBuilder(sql);
    Tokens in = Tokens.of(sql, ddl.dialect.syntax());
    int growth = 0;
    for (; !in.atEnd(); in.next()) {
      Token token = in.peek();
      boolean isColumn =
          token.isName()
              && !in.peek(1).is("(")
              && !in.peek(-1).is("::")
              && in.peek(1).kind() != Token.Kind.STRING;
      Draft.Slot slot = isColumn ? draft.former(token.text()).orElse(null) : null;
      if (slot != null && !slot.now.isNamed(token.text())) {
        String name = ddl.dialect.quote(slot.now.name());
        text.replace(token.start() + growth, token.end() + growth, name);
        growth = text.length() - sql.length();
      }
    }
    return text.toString();
  }

  private List<Table.Check> checks() throws SQLException {
    List<Table.Check> checks = new ArrayList<>();
    for (Table.Check check : draft.checks) {
      Set<String> words = SqlText.names(check.sql(), ddl.dialect.syntax());
      List<String> used =
          draft.base.columns().stream()
              .map(Column::name)
              .filter(name -> words.contains(name.toLowerCase(Locale.ROOT)))
              .toList();
      if ((used.size() == 1 || ddl.schemas.has(SchemaTrait.DROPS_WITH_COLUMNS))
          && used.stream().anyMatch(name -> draft.former(name).isEmpty())) {
        continue;
      }
      if (check.local() && ddl.schemas.has(SchemaTrait.DROPS_WITH_COLUMNS)) {
        checks.add(
            new Table.Check(check.name(), withNewNames(check.sql()), check.enforced(), true));
        continue;
      }
      for (String name : check.local() ? used : List.<String>of()) {
        if (draft.former(name).filter(slot -> slot.now.isNamed(name)).isEmpty()) {
          throw Fault.COLUMN_IN_CHECK.error(
              "Check constraint '"
                  + check.name()
                  + "' uses column '"
                  + name
                  + "', hence column cannot be dropped or renamed.");
        }
      }
      checks.add(check);
    }
    for (Table.Check check : draft.added.checks()) {
      List<String> names = checks.stream().map(Table.Check::name).toList();
      Set<String> words = SqlText.names(check.sql(), ddl.dialect.syntax());
      List<String> read =
          draft.slots.stream()
              .map(slot -> slot.now.name())
              .filter(column -> words.contains(column.toLowerCase(Locale.ROOT)))
              .toList();
      String name =
          check.name().isEmpty() ? writer.constraintName(table, read, false, names) : check.name();
      if (names.stream().anyMatch(name::equalsIgnoreCase)) {
        throw Fault.DUPLICATE_CHECK.error("Duplicate check constraint name '" + name + "'.");
      }
      checks.add(check.withName(name));
    }
    return checks;
  }
}
