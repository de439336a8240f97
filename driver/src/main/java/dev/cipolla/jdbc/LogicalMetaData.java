package dev.cipolla.jdbc;

import dev.cipolla.schema.Column;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Describes the database as the application defined it: with the catalog's columns, keys, views and
 * procedures, and without the driver's own tables and columns.
 */
final class LogicalMetaData extends ForwardingDatabaseMetaData {
  private static final String TABLE = "TABLE";
  private static final String PROCEDURE = "PROCEDURE";

  private final CipollaConnection connection;

  LogicalMetaData(CipollaConnection connection, DatabaseMetaData raw) {
    super(raw);
    this.connection = connection;
  }

  @Override
  ResultSet guard(ResultSet rows) {
    return new PlainResultSet(rows, null);
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public String getURL() throws SQLException {
    // A connection that the application opened itself may have our settings in its URL.
    String url = raw.getURL();
    return url == null ? url : Settings.of(url, new Properties()).wrappedUrl();
  }

  @Override
  public ResultSet getTables(String catalog, String schema, String table, String[] types)
      throws SQLException {
    MetaScope scope = new MetaScope(connection);
    MetaTable meta = visible(scope, TABLE, raw.getTables(catalog, schema, table, types));
    if (scope.isAsked(catalog, schema)
        && (types == null || Arrays.stream(types).anyMatch("VIEW"::equalsIgnoreCase))) {
      for (View view : scope.catalog.views()) {
        if (scope.matchesTable(table, view.name())) {
          scope
              .name(meta.add(), TABLE, view.name())
              .set("TABLE_TYPE", "VIEW")
              .set("REMARKS", connection.options.has(Habit.REMARKS_ON_VIEWS) ? "VIEW" : null);
        }
      }
    }
    return meta.sorted(connection, "TABLE_TYPE", "TABLE_CAT", "TABLE_SCHEM", "TABLE_NAME");
  }

  @Override
  public ResultSet getColumns(String catalog, String schema, String table, String column)
      throws SQLException {
    MetaScope scope = new MetaScope(connection);
    MetaTable meta = visible(scope, TABLE, raw.getColumns(catalog, schema, table, column));
    if (scope.isAsked(catalog, schema)) {
      new MetaColumns(scope).correct(meta, table, column);
    }
    return meta.sorted(connection, "TABLE_CAT", "TABLE_SCHEM", "TABLE_NAME", "ORDINAL_POSITION");
  }

  @Override
  public ResultSet getPrimaryKeys(String catalog, String schema, String table) throws SQLException {
    return indexes(
            raw.getPrimaryKeys(catalog, schema, table),
            catalog,
            schema,
            table,
            Table.Index::primary)
        .sorted(connection, "TABLE_CAT", "COLUMN_NAME");
  }

  @Override
  public ResultSet getIndexInfo(
      String catalog, String schema, String table, boolean unique, boolean approximate)
      throws SQLException {
    ResultSet physical = raw.getIndexInfo(catalog, schema, table, unique, approximate);
    return indexes(
            physical, catalog, schema, table, index -> !unique || index.unique() || index.primary())
        .sorted(connection, "NON_UNIQUE", "TYPE", "INDEX_NAME", "ORDINAL_POSITION");
  }

  @Override
  public ResultSet getImportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return references(raw.getImportedKeys(catalog, schema, table), catalog, schema, null, table)
        .sorted(connection, "PKTABLE_CAT", "PKTABLE_SCHEM", "PKTABLE_NAME", "KEY_SEQ");
  }

  @Override
  public ResultSet getExportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return references(raw.getExportedKeys(catalog, schema, table), catalog, schema, table, null)
        .sorted(connection, "FKTABLE_CAT", "FKTABLE_SCHEM", "FKTABLE_NAME", "KEY_SEQ");
  }

  @Override
  public ResultSet getCrossReference(
      String parentCatalog,
      String parentSchema,
      String parent,
      String catalog,
      String schema,
      String table)
      throws SQLException {
    ResultSet physical =
        raw.getCrossReference(parentCatalog, parentSchema, parent, catalog, schema, table);
    return references(physical, catalog, schema, parent, table)
        .sorted(connection, "FKTABLE_CAT", "FKTABLE_SCHEM", "FKTABLE_NAME", "KEY_SEQ");
  }

  @Override
  public ResultSet getBestRowIdentifier(
      String catalog, String schema, String table, int span, boolean nullable) throws SQLException {
    ResultSet physical = raw.getBestRowIdentifier(catalog, schema, table, span, nullable);
    return special(
        physical,
        catalog,
        schema,
        table,
        bestRowSession,
        (owner, column) -> MetaKeys.primaryKey(owner).contains(column.name()));
  }

  @Override
  public ResultSet getVersionColumns(String catalog, String schema, String table)
      throws SQLException {
    ResultSet physical = raw.getVersionColumns(catalog, schema, table);
    return special(
        physical,
        catalog,
        schema,
        table,
        null,
        (owner, column) ->
            connection.options.has(Habit.LISTS_VERSION_COLUMNS) && column.stampsUpdates());
  }

  @Override
  public ResultSet getTablePrivileges(String catalog, String schema, String table)
      throws SQLException {
    return visible(new MetaScope(connection), TABLE, raw.getTablePrivileges(catalog, schema, table))
        .sorted(connection);
  }

  @Override
  public ResultSet getColumnPrivileges(String catalog, String schema, String table, String column)
      throws SQLException {
    return logicalColumns(raw.getColumnPrivileges(catalog, schema, table, column));
  }

  @Override
  public ResultSet getPseudoColumns(String catalog, String schema, String table, String column)
      throws SQLException {
    return logicalColumns(raw.getPseudoColumns(catalog, schema, table, column));
  }

  @Override
  public ResultSet getFunctions(String catalog, String schema, String function)
      throws SQLException {
    return visible(
            new MetaScope(connection), "FUNCTION", raw.getFunctions(catalog, schema, function))
        .sorted(connection);
  }

  @Override
  public ResultSet getFunctionColumns(String catalog, String schema, String function, String column)
      throws SQLException {
    return visible(
            new MetaScope(connection),
            "FUNCTION",
            raw.getFunctionColumns(catalog, schema, function, column))
        .sorted(connection);
  }

  @Override
  public ResultSet getProcedures(String catalog, String schema, String procedure)
      throws SQLException {
    MetaScope scope = new MetaScope(connection);
    MetaTable meta = visible(scope, PROCEDURE, raw.getProcedures(catalog, schema, procedure));
    for (Procedure stored : procedures(scope, catalog, schema, procedure)) {
      if (meta.lines.stream().anyMatch(line -> isAbout(scope, line, stored))) {
        continue;
      }
      scope
          .name(meta.add(), PROCEDURE, stored.name())
          .set("REMARKS", "")
          .set("PROCEDURE_TYPE", procedureNoResult)
          .set("SPECIFIC_NAME", stored.name());
    }
    return meta.sorted(connection, "PROCEDURE_CAT", "PROCEDURE_SCHEM", "PROCEDURE_NAME");
  }

  @Override
  public ResultSet getProcedureColumns(
      String catalog, String schema, String procedure, String column) throws SQLException {
    MetaScope scope = new MetaScope(connection);
    MetaTable meta =
        visible(scope, PROCEDURE, raw.getProcedureColumns(catalog, schema, procedure, column));
    for (Procedure stored : procedures(scope, catalog, schema, procedure)) {
      meta.lines.removeIf(line -> isAbout(scope, line, stored));
      int position = 0;
      for (CallSignature.Parameter parameter :
          CallSignature.parameters(stored, connection.session())) {
        position++;
        if (scope.matches(column, parameter.name())) {
          new MetaColumns(scope)
              .parameter(scope.name(meta.add(), PROCEDURE, stored.name()), parameter)
              .set("ORDINAL_POSITION", position)
              .set("SPECIFIC_NAME", stored.name());
        }
      }
    }
    return meta.sorted(
        connection, "PROCEDURE_CAT", "PROCEDURE_SCHEM", "PROCEDURE_NAME", "ORDINAL_POSITION");
  }

  /** Whether a line of the server's is about a procedure's stand-in. */
  private static boolean isAbout(MetaScope scope, MetaTable.Line line, Procedure stored) {
    return scope.holds(line, PROCEDURE)
        && stored.name().equalsIgnoreCase(line.text("PROCEDURE_NAME"));
  }

  private static List<Procedure> procedures(
      MetaScope scope, String catalog, String schema, String pattern) {
    return scope.catalog.procedures().stream()
        .filter(stored -> scope.isAsked(catalog, schema) && scope.matches(pattern, stored.name()))
        .toList();
  }

  private static MetaTable visible(MetaScope scope, String prefix, ResultSet physical)
      throws SQLException {
    MetaTable meta = new MetaTable(physical);
    meta.lines.removeIf(line -> scope.isReserved(line, prefix));
    return meta;
  }

  private ResultSet logicalColumns(ResultSet physical) throws SQLException {
    MetaScope scope = new MetaScope(connection);
    MetaTable meta = visible(scope, TABLE, physical);
    meta.lines.removeIf(
        line ->
            scope
                .table(line, TABLE)
                .filter(table -> table.column(line.text("COLUMN_NAME")).isEmpty())
                .isPresent());
    return meta.sorted(connection);
  }

  private MetaTable indexes(
      ResultSet physical,
      String catalog,
      String schema,
      @Nullable String name,
      Predicate<Table.Index> wanted)
      throws SQLException {
    MetaScope scope = new MetaScope(connection);
    MetaTable meta = visible(scope, TABLE, physical);
    meta.lines.removeIf(line -> scope.table(line, TABLE).isPresent());
    for (Table table : scope.catalog.tables()) {
      if (scope.isAsked(catalog, schema) && (name == null || scope.isSame(name, table.name()))) {
        MetaKeys.addIndexes(scope, meta, table, wanted);
      }
    }
    return meta;
  }

  private MetaTable references(
      ResultSet physical,
      String catalog,
      String schema,
      @Nullable String parent,
      @Nullable String child)
      throws SQLException {
    MetaScope scope = new MetaScope(connection);
    MetaTable meta = visible(scope, "FKTABLE", physical);
    if (scope.isAsked(catalog, schema)) {
      MetaKeys.correctReferences(scope, meta, parent, child);
    }
    return meta;
  }

  /** The columns that identify a row, or that change with it. */
  private ResultSet special(
      ResultSet physical,
      String catalog,
      String schema,
      String name,
      @Nullable Integer span,
      BiPredicate<Table, Column> wanted)
      throws SQLException {
    MetaScope scope = new MetaScope(connection);
    Table table = scope.table(catalog, schema, name).orElse(null);
    if (table == null) {
      return guard(physical);
    }
    MetaTable meta = new MetaTable(physical);
    meta.lines.clear();
    for (Column column : table.declared().columns()) {
      if (wanted.test(table, column)) {
        new MetaColumns(scope)
            .typed(meta.add(), column.type())
            .set("COLUMN_NAME", column.name())
            .set("SCOPE", span)
            .set("PSEUDO_COLUMN", bestRowNotPseudo);
      }
    }
    return meta.sorted(connection);
  }
}
