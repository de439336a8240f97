package dev.cipolla.databases.postgresql;

import dev.cipolla.databases.postgresql.eval.PgCollations;
import dev.cipolla.databases.postgresql.eval.PgOutput;
import dev.cipolla.databases.postgresql.eval.PgTypes;
import dev.cipolla.databases.postgresql.syntax.PgNames;
import dev.cipolla.dialect.Alteration;
import dev.cipolla.dialect.Script;
import dev.cipolla.dialect.StandardDdl;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Table definitions for PostgreSQL. The statements of one change go as one string, which is atomic.
 */
final class PgDdl extends StandardDdl {
  /** The options of an index that CREATE INDEX made, and that no constraint owns. */
  static final String LOOSE = "USING btree";

  PgDdl(Syntax syntax) {
    super(syntax);
  }

  @Override
  public String bytes(long width, boolean fixed, boolean nullable) {
    return nullable ? "bytea" : "bytea NOT NULL";
  }

  @Override
  public int indexedPrefix(long width) {
    return 0;
  }

  @Override
  public String marker(String name, boolean quiet) {
    return quiet ? "smallint DEFAULT 0 NOT NULL" : "smallint NOT NULL";
  }

  @Override
  public String definition(Column column, @Nullable String tableCollation) {
    String collation = PgCollations.nameOf(column.type());
    return PgTypes.sql(column.type())
        + (collation.equals(PgCollations.DEFAULT) ? "" : " COLLATE " + quote(collation))
        + (column.defaultSql() == null ? "" : " DEFAULT " + column.defaultSql())
        + (column.nullable() ? "" : " NOT NULL");
  }

  @Override
  public String literal(Object value, SqlType type) {
    if (type.kind() == Kind.BOOLEAN) {
      return String.valueOf(!value.equals(0L));
    }
    String text = PgOutput.inUtc(value, type);
    return value instanceof Number && text.matches("[\\d.]+")
        ? text
        : SqlText.string(text, syntax) + "::" + PgTypes.sql(PgTypes.bare(type));
  }

  @Override
  public Script create(Table table) {
    return Script.of(String.join(";\n", show(table)));
  }

  @Override
  public List<String> show(Table table) {
    List<String> statements =
        new ArrayList<>(
            List.of(
                createTable(
                    table,
                    table.indexes().stream().filter(PgDdl::isConstraint).map(this::key).toList())));
    table.indexes().stream()
        .filter(index -> !isConstraint(index))
        .forEach(index -> statements.add(addIndex(table, index)));
    return statements;
  }

  @Override
  public List<SchemaObject> objects(Table table) {
    List<SchemaObject> objects =
        new ArrayList<>(
            super.objects(
                table.withIndexes(table.indexes().stream().filter(PgDdl::isConstraint).toList())));
    table.indexes().stream()
        .filter(index -> !isConstraint(index))
        .forEach(
            index ->
                objects.add(
                    new SchemaObject(
                        SchemaObject.Kind.INDEX,
                        index.name(),
                        table.name(),
                        addIndex(table, index))));
    for (Column column : table.columns()) {
      if (!column.comment().isEmpty()) {
        objects.add(
            new SchemaObject(
                SchemaObject.Kind.COMMENT,
                column.name(),
                table.name(),
                "COMMENT ON COLUMN "
                    + quote(table.name())
                    + "."
                    + quote(column.name())
                    + " IS "
                    + SqlText.string(column.comment(), syntax)));
      }
    }
    return objects;
  }

  static boolean isConstraint(Table.Index index) {
    return index.primary() || (index.isKey() && !index.options().equals(LOOSE) && !isHelper(index));
  }

  private String key(Table.Index index) {
    return "CONSTRAINT "
        + quote(index.name())
        + (index.primary() ? " PRIMARY KEY " : " UNIQUE ")
        + parts(index);
  }

  private String addIndex(Table table, Table.Index index) {
    if (isConstraint(index)) {
      return "ALTER TABLE " + quote(table.name()) + " ADD " + key(index);
    }
    return "CREATE "
        + (index.isKey() ? "UNIQUE " : "")
        + "INDEX "
        + quote(index.name())
        + " ON "
        + quote(table.name())
        + " "
        + parts(new Table.Index("", index.kind(), index.parts(), "", false));
  }

  @Override
  public Script alter(Alteration change) {
    Table before = change.before();
    Table after = change.after();
    String alter = "ALTER TABLE " + quote(before.name()) + " ";
    List<String> steps = new ArrayList<>();
    change
        .droppedForeignKeys()
        .forEach(key -> steps.add(alter + "DROP CONSTRAINT " + quote(key.name())));
    change
        .droppedChecks()
        .forEach(check -> steps.add(alter + "DROP CONSTRAINT " + quote(check.name())));
    // Foreign keys may rest on a helper, so the index that takes its place is made of it.
    Map<Table.Index, Table.Index> helpers = new HashMap<>();
    for (Table.Index added : change.addedIndexes()) {
      change.droppedIndexes().stream()
          .filter(
              old ->
                  isHelper(old)
                      && !old.primary()
                      && old.isKey()
                      && added.isKey()
                      && !helpers.containsValue(old)
                      && old.columns().stream()
                          .map(name -> change.renames().getOrDefault(name, name))
                          .toList()
                          .equals(added.columns()))
          .findFirst()
          .ifPresent(old -> helpers.put(added, old));
    }
    change.droppedIndexes().stream()
        .filter(index -> !helpers.containsValue(index))
        .forEach(
            index ->
                steps.add(
                    isConstraint(index)
                        ? alter + "DROP CONSTRAINT " + quote(index.name())
                        : "DROP INDEX " + quote(index.name())));
    change
        .droppedColumns()
        .forEach(column -> steps.add(alter + "DROP COLUMN " + quote(column.name())));
    for (Column column : after.columns()) {
      change
          .source(column)
          .ifPresent(
              old -> changed(change, old, column).forEach(clause -> steps.add(alter + clause)));
    }
    for (Column column : after.columns()) {
      if (change.source(column).isEmpty()) {
        added(change, column).forEach(clause -> steps.add(alter + clause));
      }
    }
    change.clauses().forEach(clause -> steps.add(alter + clause));
    for (Table.Index index : change.addedIndexes()) {
      Table.Index helper = helpers.get(index);
      steps.add(helper == null ? addIndex(after, index) : promote(after, helper, index));
    }
    change.addedForeignKeys().forEach(key -> steps.add(alter + "ADD " + foreignKey(key)));
    change.addedChecks().forEach(check -> steps.add(alter + "ADD " + check(check)));
    return Script.of(String.join(";\n", steps));
  }

  private List<String> added(Alteration change, Column column) {
    byte[] cell = change.fills().get(column.name());
    String fill =
        cell != null
            ? "decode('" + HexFormat.of().formatHex(cell) + "', 'hex')"
            : column.isNamed(Names.HIDDEN_KEY) ? "uuid_send(gen_random_uuid())" : null;
    String add = "ADD COLUMN " + column(column, change.after());
    return fill == null
        ? List.of(add)
        : List.of(
            add + " DEFAULT " + fill, "ALTER COLUMN " + quote(column.name()) + " DROP DEFAULT");
  }

  /**
   * Only what a column gets when it takes the place of another. An application's own changes come
   * as clauses.
   */
  private List<String> changed(Alteration change, Column old, Column column) {
    List<String> clauses = new ArrayList<>();
    String alter = "ALTER COLUMN " + quote(column.name());
    if (!old.name().equals(column.name())) {
      clauses.add("RENAME COLUMN " + quote(old.name()) + " TO " + quote(column.name()));
    }
    if (old.nullable() != column.nullable()) {
      clauses.add(alter + (column.nullable() ? " DROP NOT NULL" : " SET NOT NULL"));
    }
    if (Names.isMarker(column.name()) && change.redefines(old, column)) {
      clauses.add(alter + " DROP DEFAULT");
    } else if (old.defaultSql() == null
        && column.defaultSql() != null
        && change.clauses().isEmpty()) {
      clauses.add(alter + " SET DEFAULT " + column.defaultSql());
    }
    return clauses;
  }

  @Override
  public String drop(SchemaObject object) {
    return super.drop(object)
        + (object.kind() == SchemaObject.Kind.TRIGGER ? " ON " + quote(object.table()) : "");
  }

  @Override
  public String rename(List<Map.Entry<String, String>> renames) {
    return renames.stream()
        .map(
            rename ->
                "ALTER TABLE " + quote(rename.getKey()) + " RENAME TO " + quote(rename.getValue()))
        .collect(Collectors.joining(";\n"));
  }

  @Override
  public String indexName(Table.Index index, Predicate<String> taken) {
    return indexName("cipolla", index, taken);
  }

  @Override
  public String indexName(String table, Table.Index index, Predicate<String> taken) {
    if (!index.name().isEmpty()) {
      return index.name();
    }
    if (index.columns().contains(Names.HIDDEN_KEY)) {
      return Names.helper("k", table, table);
    }
    return index.primary()
        ? PgNames.invented(table, List.of(), "pkey", taken)
        : PgNames.invented(table, index.columns(), isConstraint(index) ? "key" : "idx", taken);
  }

  @Override
  public String constraintName(String table, boolean foreignKey, List<String> others) {
    return constraintName(table, List.of(), foreignKey, others);
  }

  @Override
  public String constraintName(
      String table, List<String> columns, boolean foreignKey, List<String> others) {
    return PgNames.invented(
        table,
        foreignKey || columns.size() == 1 ? columns : List.of(),
        foreignKey ? "fkey" : "check",
        others::contains);
  }

  @Override
  public boolean indexesForeignKeys() {
    return false;
  }

  @Override
  public boolean honoursInlineReferences() {
    return true;
  }

  /** An index that the driver has added. No constraint owns it, so that it can become any key. */
  private static boolean isHelper(Table.Index index) {
    return index.name().startsWith("cipolla_u");
  }

  private String promote(Table table, Table.Index helper, Table.Index index) {
    if (isConstraint(index)) {
      return "ALTER TABLE "
          + quote(table.name())
          + " ADD CONSTRAINT "
          + quote(index.name())
          + (index.primary() ? " PRIMARY KEY" : " UNIQUE")
          + " USING INDEX "
          + quote(helper.name());
    }
    return helper.name().equals(index.name())
        ? ""
        : "ALTER INDEX " + quote(helper.name()) + " RENAME TO " + quote(index.name());
  }
}
