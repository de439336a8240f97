package dev.cipolla.databases.oracle;

import dev.cipolla.dialect.SchemaDialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.schema.SchemaObject;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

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
                  + row.get(1)));
    }
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT DISTINCT s.name, s.type, t.table_name FROM all_source s LEFT JOIN all_triggers t ON s.type = 'TRIGGER' AND t.owner = s.owner AND t.trigger_name = s.name"
                + " WHERE s.owner = ? AND s.type <> 'JAVA SOURCE' AND s.name NOT LIKE 'BIN$%' ORDER BY 2, 1",
            owner)) {
      String source =
          String.join(
              "",
              Sql.column(
                  raw,
                  "SELECT text FROM all_source WHERE owner = ? AND name = ? AND type = ? ORDER BY line",
                  owner,
                  row.get(0),
                  row.get(1)));
      SchemaObject.Kind kind =
          switch (row.get(1)) {
            case "PROCEDURE" -> SchemaObject.Kind.PROCEDURE;
            case "TRIGGER" -> SchemaObject.Kind.TRIGGER;
            default -> SchemaObject.Kind.FUNCTION;
          };
      objects.add(
          new SchemaObject(
              kind,
              row.get(0),
              row.get(2).isEmpty() ? row.get(0) : row.get(2),
              "CREATE " + source));
    }
    return objects;
  }
}
