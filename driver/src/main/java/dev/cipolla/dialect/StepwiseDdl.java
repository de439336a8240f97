package dev.cipolla.dialect;

import dev.cipolla.error.Errors;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Table definitions for a database that changes one thing with each statement. */
public abstract class StepwiseDdl extends StandardDdl {
  private static final Pattern FILLED_BY_SERVER =
      Pattern.compile("(?i) (DEFAULT|GENERATED|AS|AUTO_INCREMENT|IDENTITY)\\b");

  public StepwiseDdl(Syntax syntax) {
    super(syntax);
  }

  public abstract String dropIndex(Table table, Table.Index index);

  /** Whether a table may have two keys on the same columns. */
  public boolean allowsEqualKeys() {
    return false;
  }

  /**
   * Whether the index is written as a constraint. Any other is created by a statement of its own.
   */
  public boolean isConstraint(Table.Index index) {
    return index.unique();
  }

  /** Lets a NOT NULL column take NULL. */
  public abstract Script.Step allowNull(String alter, String column);

  /** The clause of ALTER TABLE that takes a column's default away. */
  public abstract String dropDefault(String column);

  /**
   * Adds, renames or redefines a column.
   *
   * @param alter what each statement starts with
   * @param place where a new column belongs, as FIRST or AFTER
   */
  public abstract List<Script.Step> columnSteps(
      Alteration change, Column column, String alter, String place);

  @Override
  public int indexedPrefix(long width) {
    return 0;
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
            table, table.indexes().stream().filter(this::isConstraint).map(this::key).toList()));
    table.indexes().stream()
        .filter(index -> !isConstraint(index))
        .forEach(index -> statements.add(addIndex(table, index)));
    return statements;
  }

  @Override
  public boolean isSeparate(Table.Index index) {
    return !isConstraint(index);
  }

  private String key(Table.Index index) {
    return "CONSTRAINT "
        + quote(index.name())
        + (index.primary() ? " PRIMARY KEY " : " UNIQUE ")
        + parts(index);
  }

  public final String addIndex(Table table, Table.Index index) {
    return isConstraint(index)
        ? "ALTER TABLE " + quote(table.name()) + " ADD " + key(index)
        : (index.isKey() ? "CREATE UNIQUE INDEX " : "CREATE INDEX ")
            + quote(index.name())
            + " ON "
            + quote(table.name())
            + " "
            + parts(index);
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
    // A rule goes only once its successor is in force: a CHECK that the driver takes over, and the
    // key that stood in on the new cells.
    boolean protects = change.renames().values().stream().anyMatch(Names::isCell);
    for (Table.Check check : change.droppedChecks()) {
      if (protects) {
        finish.add(dropConstraint.apply(check.name()));
      } else {
        steps.add(
            new Script.Step(dropConstraint.apply(check.name()), alter + "ADD " + check(check)));
      }
    }
    for (Table.Index index : change.droppedIndexes()) {
      if (allowsEqualKeys()
          && index.kind() == Table.IndexKind.UNIQUE
          && Names.isReserved(index.name())) {
        finish.add(dropIndex(before, index));
      } else {
        steps.add(dropStep(change, index));
      }
    }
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
    change.addedIndexes().forEach(index -> addStep(change, index).ifPresent(steps::add));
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
    // Writers leave these out from the commit on, which is before they are dropped.
    change.droppedColumns().stream()
        .filter(column -> !column.nullable() && !Names.isMarker(column.name()))
        .filter(column -> !FILLED_BY_SERVER.matcher(column.definition()).find())
        .forEach(column -> steps.add(allowNull(alter, column.name())));
    change
        .droppedColumns()
        .forEach(
            column ->
                (Names.isMarker(column.name()) ? marker : finish)
                    .add(alter + "DROP COLUMN " + quote(column.name())));
    finish.addAll(marker.subList(1, marker.size()));
    change.fills().keySet().forEach(cell -> finish.add(alter + dropDefault(cell)));
    return new Script(steps, marker.get(0), finish);
  }

  public Script.Step dropStep(Alteration change, Table.Index index) {
    return new Script.Step(dropIndex(change.before(), index), addIndex(change.before(), index));
  }

  public Optional<Script.Step> addStep(Alteration change, Table.Index index) {
    return Optional.of(
        new Script.Step(addIndex(change.after(), index), dropIndex(change.after(), index)));
  }

  @Override
  public String rename(List<Map.Entry<String, String>> renames) throws SQLException {
    if (renames.size() > 1) {
      throw Errors.refusal("to rename several tables in one statement", "Rename them one by one.");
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
