package dev.cipolla.databases.mysql;

import dev.cipolla.databases.mysql.json.JsonWriter;
import dev.cipolla.dialect.SchemaDialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.dialect.SystemView;
import dev.cipolla.dialect.SystemView.Part;
import dev.cipolla.dialect.SystemViewSql;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The information_schema of MySQL and MariaDB. */
final class MySqlSystemViews implements SystemViewSql {
  private static final int UNKNOWN_VIEW = 1109;

  /** The name under which the driver's own queries read a part. */
  static String nameOf(Part part) {
    return SystemView.DATABASE + "." + MySqlSchemas.quote(part.view() + ":" + part.only());
  }

  @Override
  public Map<String, List<Map<String, Object>>> read(Connection raw, Part part, String database)
      throws SQLException {
    Map<String, List<Map<String, Object>>> rows = new HashMap<>();
    String sql =
        "SELECT * FROM "
            + SystemView.DATABASE
            + "."
            + part.view()
            + " WHERE "
            + about(part, database);
    // Connector/J cannot read the ENUM of PARAMETERS from a server-prepared statement.
    try (Statement statement = Sql.open(raw);
        ResultSet results = statement.executeQuery(sql)) {
      while (results.next()) {
        Map<String, Object> row = new HashMap<>();
        for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
          String cell = results.getString(i);
          if (cell != null) {
            row.put(results.getMetaData().getColumnLabel(i), cell);
          }
        }
        rows.computeIfAbsent(
                results.getString(part.view().objectColumn()), name -> new ArrayList<>())
            .add(row);
      }
    }
    return rows;
  }

  @Override
  public Set<String> names(Connection raw, Part part, String database) throws SQLException {
    String from =
        " FROM " + SystemView.DATABASE + "." + part.view() + " WHERE " + about(part, database);
    return new HashSet<>(Sql.column(raw, "SELECT " + part.view().objectColumn() + from));
  }

  private String about(Part part, String database) {
    return part.view().databaseColumn()
        + " = "
        + text(database)
        + (part.only() == null || part.only().isEmpty()
            ? ""
            : " AND " + part.view().objectColumn() + " = " + text(part.only()));
  }

  @Override
  public String derivedTable(
      Part part,
      String database,
      List<Column> columns,
      Collection<String> replaced,
      List<Map<String, Object>> given) {
    String object = "CAST(" + part.view().objectColumn() + " AS BINARY)";
    String dropped = isReserved(part.view().objectColumn());
    if (!replaced.isEmpty()) {
      dropped +=
          replaced.stream()
              .map(MySqlSystemViews::bytes)
              .collect(Collectors.joining(", ", " OR " + object + " IN (", ")"));
    }
    StringJoiner own = new StringJoiner(", ");
    StringJoiner names = new StringJoiner(", ");
    StringJoiner shown = new StringJoiner(", ");
    StringJoiner paths = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      String name = MySqlSchemas.quote(column.name());
      own.add(onServer(column) + " AS " + name);
      // MySQL answers (a, b) IN (SELECT ...) wrongly through an index that it has made on
      // nullable columns of a derived table. So a name is either NOT NULL or an expression.
      boolean isName = column.type().kind() == Kind.VARCHAR;
      names.add(isName && !column.nullable() ? "IFNULL(" + name + ", '')" : name);
      shown.add(isName && column.nullable() ? "COALESCE(" + name + ") AS " + name : name);
      paths.add(name + " " + declaration(column) + " PATH '$.c" + i + "'");
    }
    String ofDatabase = "CAST(" + part.view().databaseColumn() + " AS BINARY) = " + bytes(database);
    String server =
        "SELECT %s FROM %s.%s WHERE %s(%s AND (%s)) IS NOT TRUE"
            .formatted(
                own,
                SystemView.DATABASE,
                part.view(),
                part.only() == null ? "" : about(part, database) + " AND ",
                ofDatabase,
                dropped);
    return given.isEmpty()
        ? "(" + server + ")"
        : "(SELECT %s FROM (%s UNION ALL SELECT %s FROM JSON_TABLE(%s, '$[*]' COLUMNS (%s)) given) both_kinds)"
            .formatted(shown, server, names, text(json(columns, given)), paths);
  }

  @Override
  public List<Column> columns(Connection raw, SystemView view, SchemaDialect schemas)
      throws SQLException {
    List<Column> columns = new ArrayList<>();
    try {
      for (List<String> row :
          Sql.rows(raw, "SHOW FULL COLUMNS FROM " + SystemView.DATABASE + "." + view)) {
        SqlType type = schemas.type(row.get(1), row.get(2).isEmpty() ? null : row.get(2));
        columns.add(Column.plain(row.get(0), type, row.get(3).equals("YES"), row.get(1)));
      }
    } catch (SQLException e) {
      if (e.getErrorCode() == UNKNOWN_VIEW || e.getErrorCode() == MySqlSchemas.NO_SUCH_TABLE) {
        return List.of();
      }
      throw e;
    }
    columns.add(Column.plain(SystemView.ROW, SqlType.BIGINT, true, "bigint").withInvisible(true));
    columns.stream()
        .filter(column -> column.isNamed("COLUMN_DEFAULT"))
        .findFirst()
        .ifPresent(
            listed -> columns.add(listed.withName(SystemView.SHOWN_DEFAULT).withInvisible(true)));
    return columns;
  }

  private static String isReserved(String column) {
    return "LOWER(LEFT(" + column + ", 8)) = 'cipolla_'";
  }

  private static String onServer(Column column) {
    if (column.name().equals("NON_UNIQUE") && column.definition().equals("int")) {
      // MySQL computes it, and a union would make it a BIGINT.
      return "(SELECT n FROM JSON_TABLE('[0,1]', '$[*]' COLUMNS (n INT PATH '$')) flags WHERE n = NON_UNIQUE)";
    }
    return Names.isReserved(column.name()) ? "NULL" : MySqlSchemas.quote(column.name());
  }

  private static String declaration(Column column) {
    SqlType type = column.type();
    String collation = type.collation();
    return column.definition()
        + (collation == null
            ? ""
            : " CHARACTER SET " + MySqlSchemas.charset(collation) + " COLLATE " + collation);
  }

  private static String json(List<Column> columns, List<Map<String, Object>> rows) {
    StringJoiner array = new StringJoiner(",", "[", "]");
    for (Map<String, Object> row : rows) {
      StringJoiner cells = new StringJoiner(",", "{", "}");
      for (int i = 0; i < columns.size(); i++) {
        Object cell = row.get(columns.get(i).name());
        if (cell instanceof String || cell instanceof Number) {
          cells.add("\"c" + i + "\":" + JsonWriter.quote(cell.toString()));
        }
      }
      array.add(cells.toString());
    }
    return array.toString();
  }

  /** Hexadecimal means the same under every sql_mode. */
  static String text(String value) {
    return "_utf8mb4 " + bytes(value);
  }

  private static String bytes(String value) {
    return "x'" + HexFormat.of().formatHex(value.getBytes(StandardCharsets.UTF_8)) + "'";
  }
}
