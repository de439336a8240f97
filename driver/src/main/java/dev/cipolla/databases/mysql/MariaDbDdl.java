package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.Script;
import dev.cipolla.eval.common.Range;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where MariaDB defines tables otherwise than MySQL. */
final class MariaDbDdl extends MySqlDdl {
  MariaDbDdl(Syntax syntax) {
    super(syntax);
  }

  /** MariaDB shows a display width for every integer, and keeps JSON as checked text. */
  static String typeText(SqlType type) {
    if (type.kind().isInteger() && type.length() == 0) {
      Range range = Range.of(type);
      int width = (type.unsigned() ? range.most() : range.least()).toString().length();
      return MySqlTypes.write(
          SqlType.of(type.kind(), type.kind() == Kind.MEDIUMINT && !type.unsigned() ? 9 : width, 0)
              .withUnsigned(type.unsigned()));
    }
    return switch (type.kind()) {
      case YEAR -> "year(4)";
      case JSON -> "longtext";
      default -> MySqlTypes.write(type);
    };
  }

  static @Nullable String collation(SqlType type) {
    return type.kind() == Kind.JSON ? "utf8mb4_bin" : type.collation();
  }

  static String now(SqlType type) {
    return "current_timestamp(" + (type.scale() > 0 ? type.scale() : "") + ")";
  }

  static boolean isNow(String defaultSql) {
    return defaultSql.toUpperCase(Locale.ROOT).startsWith("CURRENT_TIMESTAMP");
  }

  @Override
  public String definition(Column column, @Nullable String tableCollation) {
    SqlType type = column.type();
    StringBuilder text = new StringBuilder(typeText(type));
    String collation = collation(type);
    if (collation != null && !collation.equals(tableCollation)) {
      text.append(" CHARACTER SET ")
          .append(MySqlSchemas.charset(collation))
          .append(" COLLATE ")
          .append(collation);
    }
    if (column.generated()) {
      text.append(" ").append(column.definition());
    } else {
      text.append(!column.nullable() ? " NOT NULL" : type.kind() == Kind.TIMESTAMP ? " NULL" : "");
    }
    text.append(column.invisible() ? " INVISIBLE" : "");
    String value = column.defaultSql();
    if (value != null || (column.nullable() && !column.generated())) {
      text.append(" DEFAULT ").append(value == null ? "NULL" : isNow(value) ? now(type) : value);
    }
    text.append(column.stampsUpdates() ? " ON UPDATE " + now(type) : "");
    text.append(
        column.comment().isEmpty() ? "" : " COMMENT " + SqlText.string(column.comment(), syntax));
    text.append(
        type.kind() == Kind.JSON ? " CHECK (json_valid(" + quote(column.name()) + "))" : "");
    return text.toString();
  }

  @Override
  public String literal(Object value, SqlType type) {
    return value instanceof Number && type.kind() != Kind.BIT
        ? Text.of(value, type)
        : super.literal(value, type);
  }

  /** Physical tables have table constraints only, which can be dropped by name. */
  @Override
  public Script create(Table table) {
    return Script.of(super.show(table).get(0));
  }

  /** A CHECK that is named after a column was written in that column's definition. */
  @Override
  public List<String> show(Table table) {
    Table shown =
        table.withConstraints(
            table.constraints().stream()
                .filter(check -> table.column(check.name()).isEmpty())
                .toList());
    for (Table.Check check : table.constraints()) {
      Column column = table.column(check.name()).orElse(null);
      if (column != null) {
        String own =
            column.definition().isEmpty() || column.storage() instanceof Storage.Encrypted
                ? definition(column, table.collation())
                : column.definition();
        shown =
            shown.withColumn(
                column
                    .withStorage(new Storage.Plain(column.type(), column.name()), null)
                    .withDefinition(own + " CHECK (" + check.sql() + ")"));
      }
    }
    return super.show(shown);
  }

  @Override
  public Optional<Table.Check> ownCheck(Table table, String column) {
    return table.constraints().stream()
        .filter(check -> check.name().equalsIgnoreCase(column))
        .findFirst();
  }

  /** MariaDB computes a default in every ALTER TABLE, so a CHECK rejects this one instead. */
  @Override
  public String marker(String name, boolean quiet) {
    return quiet
        ? super.marker(name, true)
        : "tinyint NOT NULL DEFAULT 1 CHECK (" + quote(name) + " = 0)";
  }

  /** A column's own CHECK is no constraint by that name, and goes when the column is redefined. */
  @Override
  String dropCheck(String name) {
    return "DROP CONSTRAINT IF EXISTS " + quote(name);
  }

  @Override
  public String constraintName(String table, boolean foreignKey, List<String> others) {
    if (foreignKey) {
      return super.constraintName(table, true, others);
    }
    return Stream.iterate(1, n -> n + 1)
        .map(n -> "CONSTRAINT_" + n)
        .filter(name -> !others.contains(name))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public boolean honoursInlineReferences() {
    return true;
  }
}
