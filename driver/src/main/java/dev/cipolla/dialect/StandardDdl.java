package dev.cipolla.dialect;

import dev.cipolla.schema.Column;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parts of table definitions that databases write alike. */
public abstract class StandardDdl implements DdlWriter {
  public final Syntax syntax;

  public StandardDdl(Syntax syntax) {
    this.syntax = syntax;
  }

  protected final String quote(String name) {
    return SqlText.name(name, syntax);
  }

  public final String list(List<String> names) {
    return names.stream().map(this::quote).collect(Collectors.joining(", ", "(", ")"));
  }

  protected final String column(Column column, Table table) {
    String definition =
        column.definition().isEmpty() || column.storage() instanceof Storage.Encrypted
            ? definition(column, table.collation())
            : column.definition();
    return quote(column.name()) + " " + definition;
  }

  protected final String parts(Table.Index index) {
    StringJoiner parts = new StringJoiner(",", "(", ")");
    for (Table.Part part : index.parts()) {
      parts.add(
          (part.expression() ? "(" + part.text() + ")" : quote(part.text()))
              + (part.prefix() > 0 ? "(" + part.prefix() + ")" : "")
              + (part.descending() ? " DESC" : ""));
    }
    return parts + (index.options().isEmpty() ? "" : " " + index.options());
  }

  protected final String foreignKey(Table.ForeignKey key) {
    String parent =
        Stream.of(key.parent().split("\\.", 2)).map(this::quote).collect(Collectors.joining("."));
    return "CONSTRAINT "
        + quote(key.name())
        + " FOREIGN KEY "
        + list(key.columns())
        + " REFERENCES "
        + parent
        + " "
        + list(key.parentColumns())
        + action("DELETE", key.onDelete())
        + action("UPDATE", key.onUpdate());
  }

  private static String action(String event, String action) {
    return action.equals(Table.ForeignKey.NO_ACTION) ? "" : " ON " + event + " " + action;
  }

  protected final String check(Table.Check check) {
    return "CONSTRAINT "
        + quote(check.name())
        + " CHECK ("
        + check.sql()
        + ")"
        + (check.enforced() ? "" : " /*!80016 NOT ENFORCED */");
  }

  /** CREATE TABLE, given the lines of its keys. */
  protected final String createTable(Table table, List<String> keys) {
    StringJoiner lines = new StringJoiner(",\n  ", "(\n  ", "\n)");
    table.columns().forEach(column -> lines.add(column(column, table)));
    keys.forEach(lines::add);
    table.foreignKeys().stream()
        .sorted(Comparator.comparing(Table.ForeignKey::name, String.CASE_INSENSITIVE_ORDER))
        .forEach(key -> lines.add(foreignKey(key)));
    table.constraints().stream()
        .sorted(Comparator.comparing(Table.Check::name, String.CASE_INSENSITIVE_ORDER))
        .forEach(check -> lines.add(check(check)));
    return "CREATE TABLE "
        + quote(table.name())
        + " "
        + lines
        + (table.options().isEmpty() ? "" : " " + table.options());
  }

  /** Whether {@link #show} gives the index a statement of its own, if it gives any. */
  public boolean isSeparate(Table.Index index) {
    return !index.unique();
  }

  @Override
  public List<SchemaObject> objects(Table table) {
    List<SchemaObject> objects = new ArrayList<>();
    List<Table.Index> separate = table.indexes().stream().filter(this::isSeparate).toList();
    for (String sql : show(table.withForeignKeys(List.of()))) {
      SchemaObject.Kind kind =
          objects.isEmpty() ? SchemaObject.Kind.TABLE : SchemaObject.Kind.INDEX;
      String name = objects.isEmpty() ? table.name() : separate.get(objects.size() - 1).name();
      objects.add(new SchemaObject(kind, name, table.name(), sql));
    }
    for (Table.ForeignKey key : table.foreignKeys()) {
      String sql = "ALTER TABLE " + quote(table.name()) + " ADD " + foreignKey(key);
      objects.add(new SchemaObject(SchemaObject.Kind.FOREIGN_KEY, key.name(), table.name(), sql));
    }
    return objects;
  }

  @Override
  public String drop(SchemaObject object) {
    return "DROP "
        + object.kind()
        + " IF EXISTS "
        + quote(object.name())
        + (object.kind() == SchemaObject.Kind.VIEW ? " CASCADE" : "");
  }

  protected static String hex(byte[] bytes) {
    return "X'" + HexFormat.of().formatHex(bytes) + "'";
  }
}
