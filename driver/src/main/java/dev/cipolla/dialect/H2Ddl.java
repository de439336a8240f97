package dev.cipolla.dialect;

import dev.cipolla.error.Errors;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.H2Types;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Table definitions for H2, which changes one thing with each statement. */
final class H2Ddl extends StandardDdl {
  private static final long LONGEST = 1_000_000_000;

  H2Ddl(Syntax syntax) {
    super(syntax);
  }

  @Override
  public String bytes(long width, boolean fixed, boolean nullable) {
    return "VARBINARY(" + Math.min(width, LONGEST) + ")" + (nullable ? "" : " NOT NULL");
  }

  @Override
  public int indexedPrefix(long width) {
    return 0;
  }

  @Override
  public String marker(boolean quiet) {
    return quiet ? "TINYINT INVISIBLE DEFAULT 0 NOT NULL" : "TINYINT NOT NULL";
  }

  @Override
  public String definition(Column column, @Nullable String tableCollation) {
    return H2Types.write(column.type())
        + (column.invisible() ? " INVISIBLE" : "")
        + (column.defaultSql() == null ? "" : " DEFAULT " + column.defaultSql())
        + (column.stampsUpdates() ? " ON UPDATE CURRENT_TIMESTAMP" : "")
        + (column.comment().isEmpty() ? "" : " COMMENT " + SqlText.string(column.comment(), syntax))
        + (column.nullable() ? "" : " NOT NULL");
  }

  @Override
  public String literal(Object value, SqlType type) {
    if (value instanceof byte[] bytes) {
      return hex(bytes);
    } else if (type.kind() == Kind.BOOLEAN) {
      return value.equals(0L) ? "FALSE" : "TRUE";
    }
    return value instanceof Number
        ? Text.of(value, type)
        : SqlText.string(Text.of(value, type), syntax);
  }

  @Override
  public Script create(Table table) {
    List<String> statements = show(table);
    return new Script(List.of(), statements.get(0), statements.subList(1, statements.size()));
  }

  @Override
  public List<String> show(Table table) {
    List<String> statements = new ArrayList<>();
    statements.add(
        createTable(
            table, table.indexes().stream().filter(Table.Index::unique).map(this::key).toList()));
    table.indexes().stream()
        .filter(index -> !index.unique())
        .forEach(index -> statements.add(addIndex(table, index)));
    return statements;
  }

  private String key(Table.Index index) {
    return "CONSTRAINT "
        + quote(index.name())
        + (index.primary() ? " PRIMARY KEY " : " UNIQUE ")
        + parts(index);
  }

  private String addIndex(Table table, Table.Index index) {
    return index.unique()
        ? "ALTER TABLE " + quote(table.name()) + " ADD " + key(index)
        : "CREATE INDEX " + quote(index.name()) + " ON " + quote(table.name()) + " " + parts(index);
  }

  private String dropIndex(Table table, Table.Index index) {
    if (index.primary()) {
      return "ALTER TABLE " + quote(table.name()) + " DROP PRIMARY KEY";
    }
    String name = "IF EXISTS " + quote(index.name());
    String constraint =
        "ALTER TABLE " + quote(table.name()) + " DROP CONSTRAINT " + name + " RESTRICT; ";
    return (index.unique() ? constraint : "") + "DROP INDEX " + name;
  }

  /**
   * The change of the marker commits; only columns are dropped after it, which cannot be undone.
   */
  @Override
  public Script alter(Alteration change) {
    Table before = change.before();
    Table after = change.after();
    String alter = "ALTER TABLE " + quote(before.name()) + " ";
    Function<String, String> dropConstraint = name -> alter + "DROP CONSTRAINT " + quote(name);
    List<Script.Step> steps = new ArrayList<>();
    List<String> marker = new ArrayList<>();
    List<String> finish = new ArrayList<>();
    change
        .droppedForeignKeys()
        .forEach(
            key ->
                steps.add(
                    new Script.Step(
                        dropConstraint.apply(key.name()), alter + "ADD " + foreignKey(key))));
    change
        .droppedChecks()
        .forEach(
            check ->
                steps.add(
                    new Script.Step(
                        dropConstraint.apply(check.name()), alter + "ADD " + check(check))));
    change
        .droppedIndexes()
        .forEach(
            index -> steps.add(new Script.Step(dropIndex(before, index), addIndex(before, index))));
    String place = " FIRST";
    for (Column column : after.columns()) {
      List<Script.Step> changes = columnSteps(change, column, alter, place);
      if (Names.isMarker(column.name())) {
        changes.forEach(step -> marker.add(step.sql()));
      } else {
        steps.addAll(changes);
      }
      place = " AFTER " + quote(column.name());
    }
    change
        .addedIndexes()
        .forEach(
            index -> steps.add(new Script.Step(addIndex(after, index), dropIndex(after, index))));
    change
        .addedForeignKeys()
        .forEach(
            key ->
                steps.add(
                    new Script.Step(
                        alter + "ADD " + foreignKey(key), dropConstraint.apply(key.name()))));
    change
        .addedChecks()
        .forEach(
            check ->
                steps.add(
                    new Script.Step(
                        alter + "ADD " + check(check), dropConstraint.apply(check.name()))));
    change.clauses().forEach(clause -> steps.add(new Script.Step(alter + clause, "")));
    change
        .droppedColumns()
        .forEach(
            column ->
                (Names.isMarker(column.name()) ? marker : finish)
                    .add(alter + "DROP COLUMN " + quote(column.name())));
    finish.addAll(marker.subList(1, marker.size()));
    change
        .fills()
        .keySet()
        .forEach(cell -> finish.add(alter + "ALTER COLUMN " + quote(cell) + " DROP DEFAULT"));
    return new Script(steps, marker.get(0), finish);
  }

  private List<Script.Step> columnSteps(
      Alteration change, Column column, String alter, String place) {
    String name = quote(column.name());
    Column old = change.source(column).orElse(null);
    if (old == null) {
      byte[] fill = change.fills().get(column.name());
      String definition =
          column(column, change.after())
              + (fill == null ? "" : " DEFAULT " + hex(fill))
              + (column.isNamed(Names.HIDDEN_KEY) ? " DEFAULT " + H2Changes.NEW_KEY : "");
      return List.of(
          new Script.Step(
              alter + "ADD COLUMN " + definition + place, alter + "DROP COLUMN " + name));
    }
    List<Script.Step> steps = new ArrayList<>();
    String alterColumn = alter + "ALTER COLUMN ";
    if (!old.name().equals(column.name())) {
      steps.add(
          new Script.Step(
              alterColumn + quote(old.name()) + " RENAME TO " + name,
              alterColumn + name + " RENAME TO " + quote(old.name())));
    }
    if (change.redefines(old, column)) {
      String undo = alterColumn + column(old.withName(column.name()), change.before());
      steps.add(new Script.Step(alterColumn + column(column, change.after()), undo));
      if (old.nullable() != column.nullable()) {
        steps.add(
            new Script.Step(
                alterColumn + name + nullability(column), alterColumn + name + nullability(old)));
      }
    }
    return steps;
  }

  private static String nullability(Column column) {
    return column.nullable() ? " SET NULL" : " SET NOT NULL";
  }

  @Override
  public String rename(List<Map.Entry<String, String>> renames) throws SQLException {
    if (renames.size() > 1) {
      throw Errors.refusal(
          "to rename several tables in one statement on H2", "Rename them one by one.");
    }
    return "ALTER TABLE "
        + quote(renames.get(0).getKey())
        + " RENAME TO "
        + quote(renames.get(0).getValue());
  }

  @Override
  public String indexName(Table.Index index, Predicate<String> taken) {
    return index.name().isEmpty() ? generatedName() : index.name();
  }

  @Override
  public String constraintName(String table, boolean foreignKey, List<String> others) {
    return generatedName();
  }

  private static String generatedName() {
    return "CONSTRAINT_" + Names.random(8).toUpperCase(Locale.ROOT);
  }

  @Override
  public boolean indexesForeignKeys() {
    return false;
  }

  @Override
  public boolean honoursInlineReferences() {
    return true;
  }
}
