package dev.cipolla.databases.postgresql;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.schema.Schema;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.StatementKind;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Queries on the server's own catalogs. Those that list tables and columns read corrected rows in
 * their place, and those that would show the stored forms in other ways are refused.
 */
final class PgSystemQueries {
  private static final String STANDARD = "information_schema";

  /** These would show the catalog, which outlasts the last protected table. */
  private static final Set<String> OF_TABLES = Set.of("pg_class", "pg_tables", "tables");

  private static final Set<String> PHYSICAL =
      Set.of(
          "pg_attribute",
          "pg_attrdef",
          "pg_index",
          "pg_indexes",
          "pg_constraint",
          "pg_stats",
          "key_column_usage",
          "constraint_column_usage",
          "table_constraints",
          "check_constraints",
          "column_privileges",
          "role_column_grants");

  /** These lack the views that live in the catalog. */
  private static final Set<String> OF_VIEWS =
      Set.of("pg_views", "views", "view_table_usage", "view_column_usage");

  private PgSystemQueries() {}

  static boolean takes(Shape shape, Schema schema) {
    if ((schema.tables().isEmpty() && shape.kind() != StatementKind.QUERY)
        || shape.words().stream()
            .noneMatch(word -> word.startsWith("pg_") || word.equals(STANDARD))) {
      return false;
    }
    for (Tokens in = shape.tokens(); !in.atEnd(); in.next()) {
      if (isSystemView(in, schema)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isSystemView(Tokens in, Schema schema) {
    String name = in.peek().text();
    boolean listed =
        OF_TABLES.contains(name)
            || ((name.equals("columns") || PHYSICAL.contains(name)) && !schema.tables().isEmpty())
            || (OF_VIEWS.contains(name) && !schema.views().isEmpty());
    return listed
        && in.peek().isName()
        && !in.peek(1).is(".")
        && (name.startsWith("pg_") || (in.peek(-1).is(".") && in.peek(-2).text().equals(STANDARD)));
  }

  static Result run(Runner runner, Shape shape, List<Value> parameters, Control control)
      throws SQLException {
    Catalog catalog = runner.store().refresh(runner.raw());
    StringBuilder sql = new StringBuilder();
    int copied = 0;
    Tokens in = shape.tokens();
    for (; !in.atEnd(); in.next()) {
      String name = in.peek().text();
      if (!isSystemView(in, catalog.schema())) {
        continue;
      } else if (!(OF_TABLES.contains(name) || name.equals("columns"))
          || shape.kind() != StatementKind.QUERY
          || shape.tableNames().stream().anyMatch(catalog::guards)) {
        throw Errors.refusal(
            "this statement on " + name + ", which describes protected tables as they are stored",
            "Use DatabaseMetaData, or a query of its own on information_schema.tables or columns.");
      }
      int first = in.position() - (in.peek(-1).is(".") ? 2 : 0);
      Tokens after = shape.tokens();
      after.seek(in.position() + 1);
      sql.append(in.source(copied, first))
          .append(" (")
          .append(
              name.equals("columns")
                  ? PgColumnRows.sql(runner, shape)
                  : tables(name, catalog.schema()))
          .append(") ")
          .append(after.at("AS") || after.atIdentifier() ? "" : name + " ");
      copied = after.position();
    }
    return runner.send(sql + in.source(copied, in.position()), parameters, control).get(0);
  }

  private static String tables(String view, Schema schema) {
    boolean standard = view.equals("tables");
    String source = (standard ? STANDARD : "pg_catalog") + "." + view;
    String rows =
        "SELECT * FROM "
            + source
            + " WHERE NOT starts_with("
            + (standard ? "table_name" : view.equals("pg_class") ? "relname" : "tablename")
            + ", 'cipolla_')";
    if (schema.views().isEmpty() || view.equals("pg_tables")) {
      return rows;
    }
    String fields =
        standard
            ? "'table_catalog', current_database(), 'table_schema', current_schema(), 'table_name', v, 'table_type', 'VIEW', 'is_typed', 'NO'"
            : "'oid', 0, 'relname', v, 'relkind', 'v', 'relpersistence', 'p', 'relispartition', false, 'relnamespace', (SELECT oid FROM pg_namespace WHERE nspname = current_schema())";
    return rows
        + " UNION ALL SELECT r.* FROM unnest(ARRAY["
        + schema.views().stream().map(known -> text(known.name())).collect(Collectors.joining(", "))
        + "]) v, jsonb_populate_record(NULL::"
        + source
        + ", jsonb_build_object("
        + fields
        + ")) r";
  }

  /** A string that reads the same under every setting. */
  static String text(String value) {
    return "E'" + value.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
