package dev.cipolla.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DatabaseMetaData describes an encrypted database as the wrapped driver describes a plain one. */
class MetaDataTest {
  private static final String[] POLICY = {
    "parent: {'*': [eq], id: plain, note: plain, doc: [], amount: [order, sum]}",
    "child: {code: [eq], text: [search]}"
  };

  @ParameterizedTest
  @ValueSource(strings = {"", "&databaseTerm=SCHEMA&tinyInt1isBit=false"})
  void describesTheLogicalSchemaOnMySql(String options) throws Exception {
    try (Twins twins = new Twins(true, POLICY)) {
      twins.execute(
          """
          CREATE TABLE parent (id INT PRIMARY KEY AUTO_INCREMENT, code VARCHAR(9) NOT NULL, note TEXT,
            flag BOOLEAN DEFAULT TRUE, small TINYINT UNSIGNED, big BIGINT UNSIGNED, amount DECIMAL(8,2) DEFAULT 1.5, ratio FLOAT COMMENT 'Odd', exact DOUBLE(7,3),
            bits BIT(3), made YEAR, born DATE DEFAULT '2020-01-01', span TIME(3), kind CHAR(3) DEFAULT 'i''s', size ENUM('a','bb'), doc JSON,
            changed DATETIME(3) DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3), tiny TINYTEXT, body LONGTEXT, hash BINARY(3), image BLOB,
            UNIQUE KEY by_code (code), KEY by_amount (amount DESC, id))""",
          "CREATE TABLE child (code VARCHAR(9), text VARCHAR(50), CONSTRAINT to_parent FOREIGN KEY (code) REFERENCES parent (code) ON DELETE CASCADE)",
          "CREATE TABLE open (id INT PRIMARY KEY, parent_id INT, FOREIGN KEY (parent_id) REFERENCES parent (id))",
          "CREATE VIEW summary AS SELECT code, note, small n FROM parent",
          "CREATE PROCEDURE look (IN who VARCHAR(9), OUT paid DECIMAL(8,2), INOUT day DATETIME(3), IN n INT) SELECT amount INTO paid FROM parent WHERE code = who");
      twins.compare(
          options,
          (connection, seen) -> {
            describe(connection, seen, List.of("parent", "child", "open"));
            DatabaseMetaData meta = connection.getMetaData();
            note(
                seen,
                "procedures",
                meta.getProcedures(connection.getCatalog(), connection.getSchema(), "LO%"));
            note(
                seen,
                "parameters",
                meta.getProcedureColumns(
                    connection.getCatalog(), connection.getSchema(), "look", null));
            for (String table : List.of("parent", "child", "open")) {
              note(
                  seen,
                  "indexes " + table,
                  meta.getIndexInfo(
                      connection.getCatalog(), connection.getSchema(), table, false, true));
              note(
                  seen,
                  "versions " + table,
                  meta.getVersionColumns(connection.getCatalog(), connection.getSchema(), table));
              note(
                  seen,
                  "row " + table,
                  meta.getBestRowIdentifier(
                      connection.getCatalog(), connection.getSchema(), table, 0, true));
            }
            String sql =
                "SELECT t.table_name FROM INFORMATION_SCHEMA.TABLES t WHERE table_schema = DATABASE() ORDER BY table_type, 1";
            seen.note("system view", () -> connection.createStatement().executeQuery(sql));
            PreparedStatement routines =
                connection.prepareStatement(
                    "SELECT routine_name, routine_type FROM information_schema.routines WHERE routine_schema = DATABASE()");
            seen.note("routines", routines::executeQuery);
            connection.createStatement().execute("DROP PROCEDURE look");
            seen.note("no routines", routines::executeQuery);
            seen.note(
                "without an alias",
                () ->
                    connection
                        .prepareStatement(sql.replace(" t ", " ").replace("t.", ""))
                        .executeQuery());
          });
    }
  }

  @Test
  void describesTheLogicalSchemaOnH2() throws Exception {
    try (Twins twins = new Twins(false, POLICY)) {
      twins.execute(
          """
          CREATE TABLE parent (id INT AUTO_INCREMENT, code VARCHAR(9) NOT NULL, note VARCHAR(5), flag BOOLEAN DEFAULT TRUE, amount NUMERIC(8,2),
            ratio REAL, born DATE, span TIME(3), changed TIMESTAMP, kind CHAR(1) DEFAULT 'x', CONSTRAINT by_code UNIQUE (code))""",
          "CREATE TABLE child (code VARCHAR(9), text VARCHAR(50), CONSTRAINT to_parent FOREIGN KEY (code) REFERENCES parent (code) ON DELETE CASCADE)",
          "CREATE VIEW summary AS SELECT code, note FROM parent");
      twins.compare(
          "", (connection, seen) -> describe(connection, seen, List.of("PARENT", "CHILD")));
    }
  }

  private static void describe(Connection connection, Transcript seen, List<String> tables)
      throws SQLException {
    DatabaseMetaData meta = connection.getMetaData();
    String catalog = connection.getCatalog();
    String schema = connection.getSchema();
    note(seen, "tables", meta.getTables(catalog, schema, "%", null));
    note(seen, "only tables", meta.getTables(catalog, schema, null, new String[] {"TABLE"}));
    note(seen, "elsewhere", meta.getTables("none", "none", "%", null));
    note(seen, "columns", meta.getColumns(catalog, schema, "%", "%"));
    note(
        seen,
        "some columns",
        meta.getColumns(catalog, schema, tables.get(0).substring(0, 2) + "_%", "%O%"));
    for (String table : tables) {
      note(seen, "key " + table, meta.getPrimaryKeys(catalog, schema, table));
      note(seen, "imported " + table, meta.getImportedKeys(catalog, schema, table));
      note(seen, "exported " + table, meta.getExportedKeys(catalog, schema, table));
      note(
          seen,
          "cross " + table,
          meta.getCrossReference(catalog, schema, tables.get(0), catalog, schema, table));
    }
  }

  private static void note(Transcript seen, String call, ResultSet rows) throws SQLException {
    int count = 0;
    // From the parent's side, Connector/J repeats a foreign key for each of the parent's keys.
    boolean repeats = call.matches("(exported|cross) .*");
    Set<String> keys = new HashSet<>();
    while (rows.next()) {
      if (repeats && !keys.add(rows.getString("FK_NAME"))) {
        continue;
      }
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        String label = rows.getMetaData().getColumnLabel(i);
        if (!(repeats && label.equals("PK_NAME"))) {
          seen.note(call + " " + count + " " + label, () -> rows.getString(label));
        }
      }
      count++;
    }
    int total = count;
    seen.note(call, () -> total);
  }
}
