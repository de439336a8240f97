package dev.cipolla.dialect;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The views of information_schema in which the server's rows differ from the application's
 * definitions.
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
    /** Reads a view's own name, or one under which the driver's own queries read a part. */
    public static Optional<Part> named(String name) {
      String[] parts = name.split(":", 2);
      return Stream.of(values())
          .filter(view -> view.name().equalsIgnoreCase(parts[0]))
          .findFirst()
          .map(view -> new Part(view, parts.length > 1 ? parts[1] : null));
    }

    public boolean includes(String object) {
      return only == null || only.isEmpty() || only.equals(object);
    }
  }

  public String databaseColumn() {
    return databaseColumn;
  }

  public String objectColumn() {
    return objectColumn;
  }

  public boolean isByTable() {
    return objectColumn.equals("TABLE_NAME");
  }

  /** Whether the server's own rows name physical columns, or lack logical ones. */
  public boolean describesColumns() {
    return compareTo(COLUMNS) >= 0 && compareTo(CHECK_CONSTRAINTS) <= 0;
  }
}
