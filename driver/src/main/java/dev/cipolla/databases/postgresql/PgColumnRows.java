package dev.cipolla.databases.postgresql;

import dev.cipolla.databases.postgresql.eval.PgCollations;
import dev.cipolla.databases.postgresql.eval.PgTypes;
import dev.cipolla.ddl.Inventory;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Runner;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Shape;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The rows of information_schema.columns, with the declared columns in place of the stored ones.
 */
final class PgColumnRows {
  private static final String VIEW = "information_schema.columns";

  private PgColumnRows() {}

  static String sql(Runner runner, Shape query) throws SQLException {
    Schema schema = runner.catalog().schema();
    List<String> corrections = new ArrayList<>();
    for (Table table : schema.tables()) {
      List<Column> columns = table.declared().columns();
      for (Column column : columns) {
        requireNoDefault(query, table, column);
        corrections.add(
            row(
                table.name(),
                column.storage().names().get(0),
                "'ordinal_position', "
                    + (columns.indexOf(column) + 1)
                    + (column.isProtected() ? ", " + fields(column) : "")));
      }
    }
    String tables =
        schema.tables().stream()
            .map(table -> PgSystemQueries.text(table.name()))
            .collect(Collectors.joining(", "));
    String sql =
        "SELECT * FROM "
            + VIEW
            + " WHERE NOT (table_schema = current_schema() AND (starts_with(table_name, 'cipolla_') OR table_name IN ("
            + tables
            + ")))"
            + " UNION ALL SELECT r.* FROM "
            + VIEW
            + " c JOIN "
            + values(corrections)
            + " ON c.table_schema = current_schema() AND c.table_name = v.owner AND c.column_name = v.stored, jsonb_populate_record(c, v.fields) r";
    List<String> ofViews = new ArrayList<>();
    for (View view : schema.views()) {
      int position = 0;
      for (Column column : Inventory.columnsOf(runner, view)) {
        ofViews.add(
            row(
                view.name(),
                "",
                "'table_catalog', current_database(), 'table_schema', current_schema(), 'table_name', "
                    + PgSystemQueries.text(view.name())
                    + ", 'ordinal_position', "
                    + ++position
                    + ", 'is_identity', 'NO', 'is_generated', 'NEVER', "
                    + fields(column.withNullable(true))));
      }
    }
    return ofViews.isEmpty()
        ? sql
        : sql
            + " UNION ALL SELECT r.* FROM "
            + values(ofViews)
            + ", jsonb_populate_record(NULL::"
            + VIEW
            + ", v.fields) r";
  }

  /** A protected column's default is a protected value, which the server must not get. */
  private static void requireNoDefault(Shape query, Table table, Column column)
      throws SQLException {
    if (column.isProtected()
        && column.defaultSql() != null
        && (query.words().contains("column_default")
            || query.text().replace("(*)", "").contains("*"))) {
      throw Errors.refusal(
          "to show the default of the protected column "
              + table.name()
              + "."
              + column.name()
              + " in "
              + VIEW,
          "Name the other columns of that view, or use DatabaseMetaData.getColumns.");
    }
  }

  private static String row(String table, String stored, String fields) {
    return "("
        + PgSystemQueries.text(table)
        + ", "
        + PgSystemQueries.text(stored)
        + ", jsonb_build_object("
        + fields
        + "))";
  }

  private static String values(List<String> rows) {
    return "(VALUES " + String.join(", ", rows) + ") v(owner, stored, fields)";
  }

  private static String fields(Column column) {
    SqlType type = column.type();
    Kind kind = type.kind();
    boolean text = type.collation() != null;
    Long length = text && type.length() < PgTypes.UNLIMITED ? type.length() : null;
    Long bits =
        Map.of(
                Kind.SMALLINT,
                16L,
                Kind.INT,
                32L,
                Kind.BIGINT,
                64L,
                Kind.FLOAT,
                24L,
                Kind.DOUBLE,
                53L)
            .get(kind);
    boolean sized = kind == Kind.DECIMAL && type.scale() >= 0;
    String collation = PgCollations.nameOf(type);
    return "'column_name', "
        + PgSystemQueries.text(column.name())
        + ", 'is_nullable', "
        + (column.nullable() ? "'YES'" : "'NO'")
        + ", 'data_type', "
        + PgSystemQueries.text(kind == Kind.CHAR ? "character" : PgTypes.sql(PgTypes.bare(type)))
        + ", 'udt_name', "
        + PgSystemQueries.text(PgTypes.name(type))
        + ", 'character_maximum_length', "
        + length
        + ", 'character_octet_length', "
        + (!text ? "null" : length == null ? PgTypes.UNLIMITED : 4 * length)
        + ", 'numeric_precision', "
        + (sized ? Long.valueOf(type.length()) : bits)
        + ", 'numeric_precision_radix', "
        + (kind == Kind.DECIMAL ? "10" : bits != null ? "2" : "null")
        + ", 'numeric_scale', "
        + (sized || kind.isInteger() ? type.scale() : "null")
        + ", 'datetime_precision', "
        + (kind.hasDate() || kind == Kind.TIME || kind == Kind.INSTANT || kind == Kind.INTERVAL
            ? type.scale()
            : "null")
        + ", 'collation_name', "
        + (collation.equals(PgCollations.DEFAULT) ? "null" : PgSystemQueries.text(collation));
  }
}
