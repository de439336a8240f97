package dev.cipolla.cli;

import dev.cipolla.dialect.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/** Tables as mysqldump saves and restores them: without the driver, and over what is there. */
record Dump(String url, List<String> statements) {
  static Dump of(String url, String... tables) throws SQLException {
    List<String> statements = new ArrayList<>(List.of("SET foreign_key_checks = 0"));
    try (Connection raw = DriverManager.getConnection(url);
        Statement statement = raw.createStatement()) {
      for (String table : tables) {
        statements.add("DROP TABLE IF EXISTS " + table);
        statements.add(Sql.rows(raw, "SHOW CREATE TABLE " + table).get(0).get(1));
        try (ResultSet rows = statement.executeQuery("SELECT * FROM " + table)) {
          while (rows.next()) {
            StringJoiner row = new StringJoiner(", ", "INSERT INTO " + table + " VALUES (", ")");
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
              Object value = rows.getObject(i);
              row.add(
                  value instanceof byte[] bytes
                      ? "X'" + HexFormat.of().formatHex(bytes) + "'"
                      : value == null ? "NULL" : "'" + value + "'");
            }
            statements.add(row.toString());
          }
        }
      }
    }
    return new Dump(url, statements);
  }

  void restore() throws SQLException {
    Terminal.execute(url, statements.toArray(String[]::new));
  }
}
