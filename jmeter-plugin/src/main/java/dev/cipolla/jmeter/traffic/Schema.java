package dev.cipolla.jmeter.traffic;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.workload.Tables;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The tables of the database that a log belongs to, read as they are asked for. */
final class Schema {
  private final Connection connection;
  private final String database;
  private final String quote;
  private final Map<String, String> names = new HashMap<>();
  private final Map<String, Map<String, Column>> tables = new HashMap<>();
  private final Map<Column, Boolean> filled = new HashMap<>();

  /**
   * A column, with its names as SQL needs them.
   *
   * @param root the column that its foreign keys lead to, or itself, as table.column in lower case
   * @param distinguishes whether it is the column that makes a unique key's rows differ
   * @param generated whether the server numbers it
   */
  record Column(
      String table,
      String name,
      JDBCType type,
      String root,
      boolean distinguishes,
      boolean generated) {
    boolean isNumber() {
      return Set.of(
              JDBCType.TINYINT,
              JDBCType.SMALLINT,
              JDBCType.INTEGER,
              JDBCType.BIGINT,
              JDBCType.DECIMAL,
              JDBCType.NUMERIC,
              JDBCType.REAL,
              JDBCType.FLOAT,
              JDBCType.DOUBLE,
              JDBCType.BIT,
              JDBCType.BOOLEAN)
          .contains(type);
    }

    boolean isTime() {
      return type == JDBCType.DATE || type == JDBCType.TIMESTAMP;
    }
  }

  Schema(Connection connection) throws SQLException {
    this.connection = connection;
    this.database = Objects.requireNonNullElse(connection.getCatalog(), "");
    this.quote = connection.getMetaData().getIdentifierQuoteString().strip();
    if (database.isEmpty()) {
      throw new UsageException("--db must name the database that the log belongs to");
    }
    for (String kind : List.of("TABLE", "VIEW")) {
      Tables.named(connection, kind)
          .forEach(name -> names.put(name.toLowerCase(Locale.ROOT), name));
    }
  }

  String database() {
    return database;
  }

  boolean doubleQuotesNames() {
    return quote.equals("\"");
  }

  boolean has(String table) {
    return names.containsKey(Lexer.unquoted(table));
  }

  /** By lower-case name, in the table's order; empty if there is no such table. */
  Map<String, Column> columns(String table) {
    String name = names.get(Lexer.unquoted(table));
    if (name != null && !tables.containsKey(name)) {
      // The empty entry ends a circle of foreign keys.
      tables.put(name, Map.of());
      tables.put(name, read(name));
    }
    return tables.getOrDefault(name, Map.of());
  }

  /** Follows foreign keys from table.column to their end. */
  private String rootOf(String parent) {
    int dot = parent.lastIndexOf('.');
    Column column = columns(parent.substring(0, dot)).get(parent.substring(dot + 1));
    return column == null ? parent : column.root();
  }

  /** Whether there is a value to draw. */
  boolean hasValues(Column column) {
    return filled.computeIfAbsent(
        column,
        key -> {
          try (Statement statement = connection.createStatement()) {
            statement.setMaxRows(1);
            return statement
                .executeQuery(
                    "SELECT 1 FROM " + column.table() + " WHERE " + column.name() + " IS NOT NULL")
                .next();
          } catch (SQLException e) {
            throw new RunFailure("Cannot read the table " + column.table(), e);
          }
        });
  }

  private Map<String, Column> read(String table) {
    Map<String, Column> columns = new LinkedHashMap<>();
    try {
      DatabaseMetaData meta = connection.getMetaData();
      Map<String, String> parents = new HashMap<>();
      try (ResultSet keys = meta.getImportedKeys(database, connection.getSchema(), table)) {
        while (keys.next()) {
          parents.put(
              keys.getString("FKCOLUMN_NAME"),
              keys.getString("PKTABLE_NAME") + "." + keys.getString("PKCOLUMN_NAME"));
        }
      }
      // An index's columns come in order, so its last that is no foreign key stays.
      Map<String, String> lastByIndex = new HashMap<>();
      try (ResultSet unique =
          meta.getIndexInfo(database, connection.getSchema(), table, true, true)) {
        while (unique.next()) {
          if (!parents.containsKey(unique.getString("COLUMN_NAME"))) {
            lastByIndex.put(unique.getString("INDEX_NAME"), unique.getString("COLUMN_NAME"));
          }
        }
      }
      try (ResultSet found = meta.getColumns(database, connection.getSchema(), table, "%")) {
        while (found.next()) {
          String name = found.getString("COLUMN_NAME");
          int type = found.getInt("DATA_TYPE");
          if (found.getString("TABLE_NAME").equals(table)) {
            columns.put(
                name.toLowerCase(Locale.ROOT),
                new Column(
                    inSql(table),
                    inSql(name),
                    Stream.of(JDBCType.values())
                        .filter(known -> known.getVendorTypeNumber() == type)
                        .findFirst()
                        .orElse(JDBCType.OTHER),
                    rootOf(parents.getOrDefault(name, table + "." + name).toLowerCase(Locale.ROOT)),
                    lastByIndex.containsValue(name),
                    "YES".equals(found.getString("IS_AUTOINCREMENT"))));
          }
        }
      }
      return columns;
    } catch (SQLException e) {
      throw new RunFailure("Cannot read the definition of " + table, e);
    }
  }

  /** Quotes a name unless the server reads it without. Keywords differ from server to server. */
  private String inSql(String name) {
    if (name.matches("[A-Za-z_]\\w*")) {
      try (Statement statement = connection.createStatement();
          ResultSet row =
              statement.executeQuery(
                  "SELECT " + name + " FROM (SELECT 7 AS " + quote + name + quote + ") t")) {
        if (row.next() && "7".equals(row.getString(1))) {
          return name;
        }
      } catch (SQLException keyword) {
        return quote + name + quote;
      }
    }
    return quote + name.replace(quote, quote + quote) + quote;
  }
}
