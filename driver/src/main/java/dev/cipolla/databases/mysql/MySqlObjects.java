package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Tokens;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lists what a MySQL database holds, free of its name, and without the stand-ins of procedures. */
final class MySqlObjects {
  private final Connection raw;
  private final MySqlSchemas schemas;
  private final @Nullable String database;
  private final List<SchemaObject> objects = new ArrayList<>();

  MySqlObjects(Connection raw, MySqlSchemas schemas) throws SQLException {
    this.raw = raw;
    this.schemas = schemas;
    this.database = schemas.database(raw);
  }

  List<SchemaObject> list() throws SQLException {
    for (String name : schemas.names(raw, false)) {
      Optional<Table> table = schemas.describe(raw, null, name);
      if (table.isPresent()) {
        objects.addAll(schemas.writer().objects(table.get()));
      }
    }
    for (String name : schemas.names(raw, true)) {
      add(SchemaObject.Kind.VIEW, name, name, 1);
    }
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT routine_type, routine_name FROM information_schema.routines WHERE routine_schema = DATABASE() ORDER BY 2")) {
      add(SchemaObject.Kind.valueOf(row.get(0)), row.get(1), row.get(1), 2);
    }
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT trigger_name, event_object_table FROM information_schema.triggers WHERE trigger_schema = DATABASE() ORDER BY 2, action_order, 1")) {
      add(SchemaObject.Kind.TRIGGER, row.get(0), row.get(1), 2);
    }
    for (String name :
        Sql.column(
            raw,
            "SELECT event_name FROM information_schema.events WHERE event_schema = DATABASE() ORDER BY 1")) {
      add(SchemaObject.Kind.EVENT, name, name, 3);
    }
    return SchemaObject.ordered(objects, MySqlSchemas.SHOWN);
  }

  /** Those that the user may read, without a statement for each object. */
  static List<SchemaObject> bodies(Connection raw) throws SQLException {
    List<SchemaObject> found = new ArrayList<>();
    for (String columns :
        List.of(
            "routine_type, routine_name, routine_definition FROM information_schema.routines WHERE routine_schema",
            "'VIEW', table_name, view_definition FROM information_schema.views WHERE table_schema",
            "'TRIGGER', trigger_name, CONCAT(event_object_table, ' ', action_statement) FROM information_schema.triggers WHERE trigger_schema",
            "'EVENT', event_name, event_definition FROM information_schema.events WHERE event_schema")) {
      for (List<String> row : Sql.rows(raw, "SELECT " + columns + " = DATABASE()")) {
        SchemaObject.Kind kind =
            row.get(0).startsWith("PACKAGE")
                ? SchemaObject.Kind.PROCEDURE
                : SchemaObject.Kind.valueOf(row.get(0));
        if (!MySqlServerRoutines.isStandIn(row.get(2))) {
          found.add(new SchemaObject(kind, row.get(1), row.get(1), row.get(2)));
        }
      }
    }
    return found;
  }

  private void add(SchemaObject.Kind kind, String name, String table, int column)
      throws SQLException {
    String shown =
        Sql.rows(raw, "SHOW CREATE " + kind + " " + MySqlSchemas.quote(name)).get(0).get(column);
    if (shown.isEmpty()) {
      throw Errors.denied(
          "This user may not read the definition of " + name,
          "Grant SHOW_ROUTINE, or connect as its definer.");
    } else if (MySqlServerRoutines.isStandIn(shown)) {
      return;
    }
    objects.add(
        new SchemaObject(
            kind, name, table, portable(MySqlSchemas.tokens(shown, schemas.shownSyntax()), kind)));
  }

  private String portable(Tokens tokens, SchemaObject.Kind kind) throws SQLException {
    StringBuilder sql = new StringBuilder(SqlText.until(tokens, kind.name()));
    int from = tokens.position();
    // Where a table or alias is named like the database, only a name of three parts is sure.
    boolean ambiguous = objects.stream().anyMatch(object -> object.table().equals(database));
    while (!tokens.atEnd()) {
      boolean qualifier =
          tokens.peek().isName()
              && tokens.peek().text().equals(database)
              && tokens.peek(1).is(".")
              && !tokens.peek(-1).is(".");
      if (qualifier && (!ambiguous || tokens.peek(3).is("."))) {
        sql.append(' ').append(text(tokens, from));
        from = tokens.position() + 2;
      }
      tokens.next();
    }
    return sql.append(' ').append(text(tokens, from)).toString();
  }

  /** The tokens from an index up to the cursor, with their comments unless some are executable. */
  private static String text(Tokens tokens, int from) throws SQLException {
    int to = tokens.position();
    boolean verbatim = from < to && !tokens.syntax().ansiQuotes() && !tokens.sql().contains("/*!");
    return verbatim
        ? tokens.sql().substring(tokens.get(from).start(), tokens.get(to - 1).end())
        : SqlText.standard(tokens, from, to);
  }
}
