package dev.cipolla.databases.h2;

import dev.cipolla.crypto.H2Functions;
import dev.cipolla.dialect.CatalogTable;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.DdlWriter;
import dev.cipolla.dialect.Listings;
import dev.cipolla.dialect.SchemaDialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How H2 describes and defines tables. */
public class H2Schemas implements SchemaDialect {
  static final Syntax SYNTAX = new Syntax(new H2Language(), 0, true, false, true);
  private static final Set<Integer> CANNOT_LOAD = Set.of(90040, 90086, 90134);
  private static final String OF_TABLE = " WHERE table_schema = ? AND table_name = ?";

  private final H2Ddl writer = new H2Ddl(SYNTAX);

  static String quote(String name) {
    return SqlText.name(name, SYNTAX);
  }

  @Override
  public Optional<Table> describe(Connection raw, @Nullable String database, String name)
      throws SQLException {
    String schema = database == null ? raw.getSchema() : database;
    List<Column> columns = new ArrayList<>();
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT column_name, DATA_TYPE_SQL(table_schema, table_name, 'TABLE', dtd_identifier), is_nullable, column_default,"
                + " column_on_update, identity_generation, generation_expression, is_visible, remarks, identity_base, identity_increment"
                + " FROM information_schema.columns"
                + OF_TABLE
                + " ORDER BY ordinal_position",
            schema,
            name)) {
      columns.add(column(row));
    }
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        Table.of(name, columns)
            .withIndexes(indexes(raw, schema, name))
            .withForeignKeys(foreignKeys(raw, schema, name))
            .withConstraints(checks(raw, schema, name)));
  }

  private Column column(List<String> row) {
    boolean nullable = row.get(2).equals("YES");
    boolean invisible = !Boolean.parseBoolean(row.get(7));
    String definition =
        row.get(1)
            + (invisible ? " INVISIBLE" : "")
            + clause(" DEFAULT ", row.get(3), "")
            + clause(" ON UPDATE ", row.get(4), "")
            + clause(
                " GENERATED ",
                row.get(5),
                " AS IDENTITY"
                    + clause("(START WITH ", row.get(9), " INCREMENT BY " + row.get(10) + ")"))
            + clause(" GENERATED ALWAYS AS (", row.get(6), ")")
            + (row.get(8).isEmpty() ? "" : " COMMENT " + SqlText.string(row.get(8), SYNTAX))
            + (nullable ? "" : " NOT NULL");
    return new Column(
        row.get(0),
        nullable,
        row.get(3).isEmpty() ? null : row.get(3),
        !row.get(4).isEmpty(),
        !row.get(5).isEmpty(),
        !row.get(6).isEmpty(),
        invisible,
        new Storage.Plain(type(row.get(1), null), row.get(0)),
        null,
        row.get(8),
        definition);
  }

  private static String clause(String before, String value, String after) {
    return value.isEmpty() ? "" : before + value + after;
  }

  /**
   * A key is named as its constraint, and the indexes that H2 made for foreign keys are left out.
   */
  private static List<Table.Index> indexes(Connection raw, String schema, String table)
      throws SQLException {
    List<Table.Index> indexes = new ArrayList<>();
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT constraint_name, constraint_type FROM information_schema.table_constraints"
                + OF_TABLE
                + " AND constraint_type IN ('PRIMARY KEY', 'UNIQUE') ORDER BY 2, 1",
            schema,
            table)) {
      Table.IndexKind kind =
          row.get(1).equals("UNIQUE") ? Table.IndexKind.UNIQUE : Table.IndexKind.PRIMARY;
      indexes.add(Table.Index.of(row.get(0), kind, keyColumns(raw, schema, row.get(0))));
    }
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT index_name, index_type_name FROM information_schema.indexes"
                + OF_TABLE
                + " AND NOT is_generated ORDER BY 1",
            schema,
            table)) {
      List<Table.Part> parts =
          Sql.rows(
                  raw,
                  "SELECT column_name, ordering_specification FROM information_schema.index_columns"
                      + OF_TABLE
                      + " AND index_name = ? ORDER BY ordinal_position",
                  schema,
                  table,
                  row.get(0))
              .stream()
              .map(
                  part ->
                      new Table.Part(
                          part.get(0), false, 0, part.get(1).equals("DESC"), part.get(0), null))
              .toList();
      Table.IndexKind kind =
          row.get(1).startsWith("UNIQUE") ? Table.IndexKind.UNIQUE : Table.IndexKind.ORDINARY;
      indexes.add(new Table.Index(row.get(0), kind, parts, "", false));
    }
    return indexes;
  }

  private static List<String> keyColumns(Connection raw, String schema, String constraint)
      throws SQLException {
    return Sql.column(
        raw,
        "SELECT column_name FROM information_schema.key_column_usage WHERE constraint_schema = ? AND constraint_name = ? ORDER BY ordinal_position",
        schema,
        constraint);
  }

  private static List<Table.ForeignKey> foreignKeys(Connection raw, String schema, String table)
      throws SQLException {
    Map<String, Table.ForeignKey> keys = new LinkedHashMap<>();
    try (ResultSet rows = raw.getMetaData().getImportedKeys(null, schema, table)) {
      while (rows.next()) {
        String name = rows.getString("FK_NAME");
        Table.ForeignKey start = keys.get(name);
        String parentSchema = rows.getString("PKTABLE_SCHEM");
        keys.put(
            name,
            new Table.ForeignKey(
                name,
                append(
                    start == null ? List.of() : start.columns(), rows.getString("FKCOLUMN_NAME")),
                (schema.equals(parentSchema) ? "" : parentSchema + ".")
                    + rows.getString("PKTABLE_NAME"),
                append(
                    start == null ? List.of() : start.parentColumns(),
                    rows.getString("PKCOLUMN_NAME")),
                action(rows.getInt("UPDATE_RULE")),
                action(rows.getInt("DELETE_RULE")),
                Table.Link.STORED));
      }
    }
    return List.copyOf(keys.values());
  }

  private static List<String> append(List<String> names, String name) {
    return Stream.concat(names.stream(), Stream.of(name)).toList();
  }

  private static String action(int rule) {
    return switch (rule) {
      case DatabaseMetaData.importedKeyCascade -> "CASCADE";
      case DatabaseMetaData.importedKeySetNull -> "SET NULL";
      case DatabaseMetaData.importedKeySetDefault -> "SET DEFAULT";
      default -> Table.ForeignKey.NO_ACTION;
    };
  }

  private static List<Table.Check> checks(Connection raw, String schema, String table)
      throws SQLException {
    return Sql.rows(
            raw,
            "SELECT c.constraint_name, c.check_clause FROM information_schema.table_constraints t JOIN information_schema.check_constraints c"
                + " ON c.constraint_schema = t.constraint_schema AND c.constraint_name = t.constraint_name"
                + OF_TABLE
                + " ORDER BY 1",
            schema,
            table)
        .stream()
        .map(row -> new Table.Check(row.get(0), row.get(1), true, false))
        .toList();
  }

  @Override
  public List<SchemaObject> objects(Connection raw) throws SQLException {
    String schema = raw.getSchema();
    List<SchemaObject> objects = new ArrayList<>();
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT sequence_name, data_type, base_value, increment FROM information_schema.sequences WHERE sequence_schema = ?",
            schema)) {
      String sql =
          "CREATE SEQUENCE "
              + quote(row.get(0))
              + " AS "
              + row.get(1)
              + clause(" START WITH ", row.get(2), "")
              + " INCREMENT BY "
              + row.get(3);
      objects.add(new SchemaObject(SchemaObject.Kind.SEQUENCE, row.get(0), row.get(0), sql));
    }
    for (String name : names(raw, false)) {
      objects.addAll(writer.objects(describe(raw, null, name).orElseThrow()));
    }
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT table_name, view_definition FROM information_schema.views WHERE table_schema = ? ORDER BY 1",
            schema)) {
      List<String> columns =
          describe(raw, null, row.get(0)).orElseThrow().columns().stream()
              .map(Column::name)
              .toList();
      String sql =
          "CREATE VIEW "
              + quote(row.get(0))
              + " "
              + writer.list(columns)
              + " AS "
              + row.get(1).replace(quote(schema) + ".", "");
      objects.add(new SchemaObject(SchemaObject.Kind.VIEW, row.get(0), row.get(0), sql));
    }
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT DISTINCT routine_name, routine_definition, external_name FROM information_schema.routines WHERE routine_schema = ? AND routine_type <> 'AGGREGATE'",
            schema)) {
      String body =
          row.get(1).isEmpty()
              ? " FOR " + SqlText.string(row.get(2), SYNTAX)
              : " AS " + SqlText.string(row.get(1), SYNTAX);
      if (!Names.isReserved(row.get(0))) {
        objects.add(
            new SchemaObject(
                SchemaObject.Kind.FUNCTION,
                row.get(0),
                row.get(0),
                "CREATE ALIAS " + quote(row.get(0)) + body));
      }
    }
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT trigger_name, event_object_table, action_timing, LISTAGG(event_manipulation, ', '), action_orientation, java_class"
                + " FROM information_schema.triggers WHERE trigger_schema = ? GROUP BY trigger_name, event_object_table, action_timing, action_orientation, java_class",
            schema)) {
      String sql =
          "CREATE TRIGGER "
              + quote(row.get(0))
              + " "
              + row.get(2)
              + " "
              + row.get(3)
              + " ON "
              + quote(row.get(1))
              + " FOR EACH "
              + row.get(4)
              + " CALL "
              + SqlText.string(row.get(5), SYNTAX);
      objects.add(new SchemaObject(SchemaObject.Kind.TRIGGER, row.get(0), row.get(1), sql));
    }
    return SchemaObject.ordered(objects, SYNTAX);
  }

  @Override
  public List<String> names(Connection raw, boolean views) throws SQLException {
    return Sql.column(
        raw,
        "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_type = ? ORDER BY 1",
        raw.getSchema(),
        views ? "VIEW" : "BASE TABLE");
  }

  @Override
  public List<String> children(Connection raw, String table) throws SQLException {
    Set<String> children = new LinkedHashSet<>();
    try (ResultSet rows = raw.getMetaData().getExportedKeys(null, raw.getSchema(), table)) {
      while (rows.next()) {
        children.add(rows.getString("FKTABLE_NAME"));
      }
    }
    return List.copyOf(children);
  }

  @Override
  public String database(Connection raw) throws SQLException {
    return raw.getSchema();
  }

  @Override
  public @Nullable String collation(
      Connection raw,
      @Nullable String charset,
      @Nullable String collation,
      @Nullable String inherited) {
    return null;
  }

  @Override
  public SqlType type(String text, @Nullable String collation) {
    return H2Types.parse(text);
  }

  @Override
  public void validate(Column column) throws SQLException {
    if (column.type().kind() == Kind.DECIMAL && column.type().length() > 1000) {
      throw Errors.refusal(
          "to protect " + column.name() + ", a NUMERIC of more than 1000 digits",
          "Declare its precision, as in NUMERIC(19, 2).");
    }
  }

  @Override
  public DdlWriter writer() {
    return writer;
  }

  @Override
  public CatalogTable catalogTable() {
    return new H2CatalogTable();
  }

  @Override
  public ChangeSupport changes() {
    return new H2Changes();
  }

  @Override
  public boolean canReference(SqlType child, SqlType parent) {
    return true;
  }

  @Override
  public void installSums(Connection raw) throws SQLException {
    String functions = H2Functions.class.getName();
    try {
      Sql.execute(
          raw, "CREATE ALIAS IF NOT EXISTS CIPOLLA_ADD DETERMINISTIC FOR '" + functions + ".add'");
      Sql.execute(raw, "CREATE AGGREGATE IF NOT EXISTS CIPOLLA_SUM FOR '" + functions + "$Sum'");
    } catch (SQLException e) {
      // Without the class or the right to load it, the driver adds.
      if (!CANNOT_LOAD.contains(e.getErrorCode())) {
        throw e;
      }
    }
  }

  @Override
  public Optional<Listings> listings() {
    return Optional.empty();
  }

  @Override
  public boolean hasProcedure(Connection raw, String name) {
    return false;
  }
}
