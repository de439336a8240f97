package dev.cipolla.dialect;

import dev.cipolla.databases.mysql.MySqlSchemas;
import dev.cipolla.databases.mysql.eval.JsonText;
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
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The views of MySQL's and MariaDB's information_schema in which the server's rows differ from the
 * application's definitions.
 */
public enum SystemView {
  TABLES,
  TABLES_EXTENSIONS,
  TABLE_PRIVILEGES,
  PARTITIONS,
  COLUMNS,
  COLUMNS_EXTENSIONS,
  COLUMN_PRIVILEGES,
  STATISTICS,
  KEY_COLUMN_USAGE,
  TABLE_CONSTRAINTS,
  TABLE_CONSTRAINTS_EXTENSIONS("CONSTRAINT_SCHEMA", "TABLE_NAME"),
  REFERENTIAL_CONSTRAINTS("CONSTRAINT_SCHEMA", "TABLE_NAME"),
  CHECK_CONSTRAINTS("CONSTRAINT_SCHEMA", "CONSTRAINT_NAME"),
  VIEWS,
  VIEW_TABLE_USAGE("VIEW_SCHEMA", "VIEW_NAME"),
  ROUTINES("ROUTINE_SCHEMA", "ROUTINE_NAME"),
  PARAMETERS("SPECIFIC_SCHEMA", "SPECIFIC_NAME"),
  TRIGGERS("TRIGGER_SCHEMA", "TRIGGER_NAME");

  public static final String DATABASE = "information_schema";

  /** An added column that numbers the given rows from 0, and is NULL in the server's. */
  public static final String ROW = "cipolla_row";

  /** An added column of COLUMNS: the default as SHOW COLUMNS has it. */
  public static final String SHOWN_DEFAULT = "cipolla_default";

  private static final int UNKNOWN_VIEW = 1109;

  private final String databaseColumn;
  private final String objectColumn;

  SystemView() {
    this("TABLE_SCHEMA", "TABLE_NAME");
  }

  SystemView(String databaseColumn, String objectColumn) {
    this.databaseColumn = databaseColumn;
    this.objectColumn = objectColumn;
  }

  /**
   * A view, or its rows about the connection's database alone.
   *
   * @param only null for all rows; else the one object to describe, or empty for every object
   */
  public record Part(SystemView view, @Nullable String only) {
    /** Reads a view's own name, or one that {@link #sql} wrote. */
    public static Optional<Part> named(String name) {
      String[] parts = name.split(":", 2);
      return Stream.of(values())
          .filter(view -> view.name().equalsIgnoreCase(parts[0]))
          .findFirst()
          .map(view -> new Part(view, parts.length > 1 ? parts[1] : null));
    }

    /** The name under which the driver's own queries read it. */
    public String sql() {
      return DATABASE + "." + MySqlSchemas.quote(view + ":" + only);
    }

    public boolean includes(String object) {
      return only == null || only.isEmpty() || only.equals(object);
    }

    /** The server's own rows about a database as text, without NULLs, by the object's name. */
    public Map<String, List<Map<String, Object>>> read(Connection raw, String database)
        throws SQLException {
      Map<String, List<Map<String, Object>>> rows = new HashMap<>();
      String sql = "SELECT * FROM " + DATABASE + "." + view + " WHERE " + about(database);
      // Connector/J cannot read the ENUM of PARAMETERS from a statement that the server has
      // prepared.
      try (Statement statement = raw.createStatement();
          ResultSet results = statement.executeQuery(sql)) {
        while (results.next()) {
          Map<String, Object> row = new HashMap<>();
          for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
            String cell = results.getString(i);
            if (cell != null) {
              row.put(results.getMetaData().getColumnLabel(i), cell);
            }
          }
          rows.computeIfAbsent(results.getString(view.objectColumn), name -> new ArrayList<>())
              .add(row);
        }
      }
      return rows;
    }

    /** The objects of a database that the server shows to this user. */
    public Set<String> names(Connection raw, String database) throws SQLException {
      String from = " FROM " + DATABASE + "." + view + " WHERE " + about(database);
      return new HashSet<>(Sql.column(raw, "SELECT " + view.objectColumn + from));
    }

    private String about(String database) {
      return view.databaseColumn
          + " = "
          + text(database)
          + (only == null || only.isEmpty()
              ? ""
              : " AND " + view.objectColumn + " = " + text(only));
    }

    /**
     * A derived table: the server's rows, less those about the driver's own objects and the {@code
     * replaced} ones, plus the {@code given} rows. Only their text and numbers are sent.
     */
    public String derivedTable(
        String database,
        List<Column> columns,
        Collection<String> replaced,
        List<Map<String, Object>> given) {
      String object = "CAST(" + view.objectColumn + " AS BINARY)";
      String dropped = isReserved(view.objectColumn);
      if (!replaced.isEmpty()) {
        dropped +=
            replaced.stream()
                .map(SystemView::bytes)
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
        // nullable
        // columns of a derived table. So a name is either NOT NULL or an expression.
        boolean isName = column.type().kind() == Kind.VARCHAR;
        names.add(isName && !column.nullable() ? "IFNULL(" + name + ", '')" : name);
        shown.add(isName && column.nullable() ? "COALESCE(" + name + ") AS " + name : name);
        paths.add(name + " " + declaration(column) + " PATH '$.c" + i + "'");
      }
      String ofDatabase = "CAST(" + view.databaseColumn + " AS BINARY) = " + bytes(database);
      String server =
          "SELECT %s FROM %s.%s WHERE %s(%s AND (%s)) IS NOT TRUE"
              .formatted(
                  own,
                  DATABASE,
                  view,
                  only == null ? "" : about(database) + " AND ",
                  ofDatabase,
                  dropped);
      return given.isEmpty()
          ? "(" + server + ")"
          : "(SELECT %s FROM (%s UNION ALL SELECT %s FROM JSON_TABLE(%s, '$[*]' COLUMNS (%s)) given) both_kinds)"
              .formatted(shown, server, names, text(json(columns, given)), paths);
    }
  }

  public boolean isByTable() {
    return objectColumn.equals("TABLE_NAME");
  }

  /** Whether the server's own rows name physical columns, or lack logical ones. */
  public boolean describesColumns() {
    return compareTo(COLUMNS) >= 0 && compareTo(CHECK_CONSTRAINTS) <= 0;
  }

  /** Its columns with the added ones, or none if this server lacks the view. */
  public List<Column> columns(Connection raw, SchemaDialect schemas) throws SQLException {
    List<Column> columns = new ArrayList<>();
    try {
      for (List<String> row : Sql.rows(raw, "SHOW FULL COLUMNS FROM " + DATABASE + "." + this)) {
        SqlType type = schemas.type(row.get(1), row.get(2).isEmpty() ? null : row.get(2));
        columns.add(Column.plain(row.get(0), type, row.get(3).equals("YES"), row.get(1)));
      }
    } catch (SQLException e) {
      if (e.getErrorCode() == UNKNOWN_VIEW || e.getErrorCode() == MySqlSchemas.NO_SUCH_TABLE) {
        return List.of();
      }
      throw e;
    }
    columns.add(Column.plain(ROW, SqlType.BIGINT, true, "bigint").withInvisible(true));
    columns.stream()
        .filter(column -> column.isNamed("COLUMN_DEFAULT"))
        .findFirst()
        .ifPresent(listed -> columns.add(listed.withName(SHOWN_DEFAULT).withInvisible(true)));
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
          cells.add("\"c" + i + "\":" + JsonText.quote(cell.toString()));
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
