package dev.cipolla.databases.oracle;

import dev.cipolla.databases.oracle.plsql.OracleUnits;
import dev.cipolla.databases.oracle.plsql.TriggerHead;
import dev.cipolla.dialect.SchemaDialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Token;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads what an Oracle schema holds besides its tables. */
record OracleObjects(Connection raw, String owner) {
  List<SchemaObject> all(SchemaDialect schemas) throws SQLException {
    List<SchemaObject> objects = new ArrayList<>();
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT sequence_name, last_number, increment_by, min_value, max_value, cycle_flag, cache_size FROM all_sequences"
                + " WHERE sequence_owner = ? AND sequence_name NOT LIKE 'ISEQ$$%' ORDER BY 1",
            owner)) {
      String sql =
          "CREATE SEQUENCE "
              + OracleSchemas.quote(row.get(0))
              + " START WITH "
              + row.get(1)
              + " INCREMENT BY "
              + row.get(2)
              + " MINVALUE "
              + row.get(3)
              + " MAXVALUE "
              + row.get(4)
              + (row.get(5).equals("Y") ? " CYCLE" : " NOCYCLE")
              + (row.get(6).equals("0") ? " NOCACHE" : " CACHE " + row.get(6));
      objects.add(new SchemaObject(SchemaObject.Kind.SEQUENCE, row.get(0), row.get(0), sql));
    }
    for (List<String> row :
        Sql.rows(raw, "SELECT view_name, text FROM all_views WHERE owner = ? ORDER BY 1", owner)) {
      String columns =
          schemas.describe(raw, owner, row.get(0)).orElseThrow().columns().stream()
              .map(column -> OracleSchemas.quote(column.name()))
              .collect(Collectors.joining(", "));
      objects.add(
          new SchemaObject(
              SchemaObject.Kind.VIEW,
              row.get(0),
              row.get(0),
              "CREATE VIEW "
                  + OracleSchemas.quote(row.get(0))
                  + " ("
                  + columns
                  + ") AS "
                  + local(row.get(1), owner)));
    }
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT DISTINCT s.name, s.type, t.table_name, t.status FROM all_source s LEFT JOIN all_triggers t ON s.type = 'TRIGGER' AND t.owner = s.owner AND t.trigger_name = s.name"
                + " WHERE s.owner = ? AND s.type <> 'JAVA SOURCE' AND s.name NOT LIKE 'BIN$%' ORDER BY 2, 1",
            owner)) {
      String name = row.get(0);
      String sql = "CREATE " + source(name, row.get(1));
      objects.add(
          switch (row.get(1)) {
            case "PROCEDURE" -> new SchemaObject(SchemaObject.Kind.PROCEDURE, name, name, sql);
            case "TRIGGER" ->
                new SchemaObject(
                    SchemaObject.Kind.TRIGGER,
                    name,
                    row.get(2).isEmpty() ? name : row.get(2),
                    inState(sql, row.get(3)));
            default -> OracleUnits.function(name, row.get(1).endsWith(" BODY"), sql);
          });
    }
    return objects;
  }

  /** The source does not follow ALTER TRIGGER. */
  private static String inState(String trigger, String status) throws SQLException {
    return TriggerHead.of(trigger, OracleDialect.SYNTAX).switched(!status.equals("DISABLED"));
  }

  String source(String name, String type) throws SQLException {
    return local(
        String.join(
                "",
                Sql.column(
                    raw,
                    "SELECT text FROM all_source WHERE owner = ? AND name = ? AND type = ? ORDER BY line",
                    owner,
                    name,
                    type))
            .strip(),
        owner);
  }

  /**
   * SQL without the schema's own name before its objects, so that a copy uses the copy's. Where a
   * table, alias or package has that name too, it goes only before a name of two parts.
   */
  static String local(String sql, String owner) throws SQLException {
    List<Token> tokens = Lexer.tokenize(sql, OracleDialect.SYNTAX);
    Predicate<Token> isOwner = token -> token.isName() && token.text().equals(owner);
    boolean ambiguous =
        IntStream.range(1, tokens.size())
            .anyMatch(i -> isOwner.test(tokens.get(i - 1)) && !tokens.get(i).is("."));
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (int i = 0; i + 2 < tokens.size(); i++) {
      boolean twoFollow = i + 3 < tokens.size() && tokens.get(i + 3).is(".");
      if (isOwner.test(tokens.get(i))
          && tokens.get(i + 1).is(".")
          && (i == 0 || !tokens.get(i - 1).is("."))
          && (twoFollow || !ambiguous)) {
        text.append(sql, copied, tokens.get(i).start());
        copied = tokens.get(i + 2).start();
      }
    }
    return text + sql.substring(copied);
  }

  /**
   * Puts each routine and view after those that it names: the driver checks one as it is created.
   */
  static List<SchemaObject> byUse(List<SchemaObject> byKind) throws SQLException {
    Set<SchemaObject.Kind> kinds =
        EnumSet.range(SchemaObject.Kind.FUNCTION, SchemaObject.Kind.PROCEDURE);
    List<SchemaObject> waiting =
        new ArrayList<>(byKind.stream().filter(object -> kinds.contains(object.kind())).toList());
    List<SchemaObject> ordered = new ArrayList<>();
    for (SchemaObject object : byKind) {
      if (!kinds.contains(object.kind())) {
        ordered.add(object);
      } else if (waiting.remove(object)) {
        SchemaObject.place(object, waiting, ordered, OracleDialect.SYNTAX);
      }
    }
    return ordered;
  }
}
