package dev.cipolla.dialect;

import dev.cipolla.schema.Column;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a database words a definition in its SHOW statements and system views. */
public interface Listings {
  /** Cells are text, or {@code Long} under the labels in {@code numbers}. */
  record Listing(
      List<String> labels, Map<String, SqlType> numbers, List<List<@Nullable Object>> rows) {}

  /** A SHOW statement as a query on a system view. */
  interface Show {
    /** The expressions behind the labels. */
    Map<String, String> sources();

    /** The query, with a condition on its labels. */
    String sql(List<String> labels, String condition);

    /** The condition that LIKE stands for. */
    String like(String literal);
  }

  Listing createTable(Table table);

  Listing createView(String name, String sql);

  Listing createProcedure(
      String name, String sql, Procedure.Settings settings, String databaseCollation);

  Show tables(String database, boolean full, boolean foldsNames);

  Show tableStatus(boolean foldsNames);

  Show columns(String table, boolean full);

  Show indexes(String table);

  /** The label of a system view's column, which a query wrote in this way. */
  String systemLabel(String written);

  /** The CHECKs of a table that the server does not know of. */
  List<Table.Check> localChecks(Table table);

  String checkClause(Table.Check check);

  /** The cells that every view has in PARTITIONS, if it has a row there. */
  Optional<Map<String, Object>> partitionOfView();

  /** The cells that every column of a view has in COLUMNS. */
  Map<String, Object> columnOfView();

  /** The cells of STATISTICS that follow from an index's options. */
  Map<String, Object> indexCells(Table.Index index) throws SQLException;

  /** The cells of COLUMNS and PARAMETERS that follow from a type, but for its whole text. */
  Map<String, @Nullable Object> typeCells(SqlType declared);

  /** A column's default as COLUMNS has it. */
  @Nullable String listedDefault(Column column) throws SQLException;

  String key(Table table, Column column);

  String typeText(SqlType type);

  /** The default in a row of COLUMNS, as SHOW COLUMNS has it. */
  @Nullable Object shownDefault(Map<String, Object> listed) throws SQLException;

  String shownDefault(Column column) throws SQLException;

  String extra(Column column);

  SystemViewSql systemViews();
}
