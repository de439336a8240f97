package dev.cipolla.databases.h2;

import dev.cipolla.dialect.Alteration;
import dev.cipolla.dialect.Script;
import dev.cipolla.dialect.StepwiseDdl;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Table definitions for H2. */
public final class H2Ddl extends StepwiseDdl {
  private static final long LONGEST = 1_000_000_000;

  public H2Ddl(Syntax syntax) {
    super(syntax);
  }

  @Override
  public String bytes(long width, boolean fixed, boolean nullable) {
    return "VARBINARY(" + Math.min(width, LONGEST) + ")" + (nullable ? "" : " NOT NULL");
  }

  @Override
  public String marker(String name, boolean quiet) {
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
  public String dropIndex(Table table, Table.Index index) {
    if (index.primary()) {
      return "ALTER TABLE " + quote(table.name()) + " DROP PRIMARY KEY";
    }
    String name = "IF EXISTS " + quote(index.name());
    String constraint =
        "ALTER TABLE " + quote(table.name()) + " DROP CONSTRAINT " + name + " RESTRICT; ";
    return (index.unique() ? constraint : "") + "DROP INDEX " + name;
  }

  @Override
  public boolean allowsEqualKeys() {
    return true;
  }

  @Override
  public Script.Step allowNull(String alter, String column) {
    String set = alter + "ALTER COLUMN " + quote(column) + " SET ";
    return new Script.Step(set + "NULL", set + "NOT NULL");
  }

  @Override
  public String dropDefault(String column) {
    return "ALTER COLUMN " + quote(column) + " DROP DEFAULT";
  }

  @Override
  public List<Script.Step> columnSteps(
      Alteration change, Column column, String alter, String place) {
    String name = quote(column.name());
    Column old = change.source(column).orElse(null);
    if (old == null) {
      byte[] fill = change.fills().get(column.name());
      String definition =
          column(column, change.after())
              + (fill == null ? "" : " DEFAULT " + hex(fill))
              + (column.isNamed(Names.HIDDEN_KEY)
                  ? " DEFAULT CAST(RANDOM_UUID() AS VARBINARY(16))"
                  : "");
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
}
