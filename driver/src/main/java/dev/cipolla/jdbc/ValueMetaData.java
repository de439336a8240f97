package dev.cipolla.jdbc;

import dev.cipolla.plan.ResultColumn;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;

/** Describes a result that the driver made, in logical names and types. */
final class ValueMetaData extends Wrapping implements ResultSetMetaData {
  private final List<ResultColumn> columns;
  private final Getters getters;
  private final CipollaConnection connection;

  ValueMetaData(List<ResultColumn> columns, Getters getters, CipollaConnection connection) {
    this.columns = columns;
    this.getters = getters;
    this.connection = connection;
  }

  private ResultColumn column(int index) throws SQLException {
    if (index < 1 || index > columns.size()) {
      throw new SQLException("Column index out of range.", "S1002");
    }
    return columns.get(index - 1);
  }

  private ColumnType type(int index) throws SQLException {
    return getters.describe(column(index).type());
  }

  @Override
  public int getColumnCount() {
    return columns.size();
  }

  @Override
  public String getColumnLabel(int index) throws SQLException {
    return column(index).label();
  }

  @Override
  public String getColumnName(int index) throws SQLException {
    ResultColumn.Origin origin = column(index).origin();
    return origin == null || connection.options.oldAliases
        ? getColumnLabel(index)
        : origin.column();
  }

  @Override
  public String getTableName(int index) throws SQLException {
    ResultColumn.Origin origin = column(index).origin();
    if (origin == null) {
      return "";
    }
    return connection.options.oldAliases && !connection.options.has(Habit.FOLLOWS_SCHEMA)
        ? origin.alias()
        : origin.table();
  }

  @Override
  public String getSchemaName(int index) throws SQLException {
    return column(index).origin() == null ? "" : Objects.toString(connection.getSchema(), "");
  }

  @Override
  public String getCatalogName(int index) throws SQLException {
    return column(index).origin() == null ? "" : Objects.toString(connection.getCatalog(), "");
  }

  @Override
  public boolean isAutoIncrement(int index) throws SQLException {
    ResultColumn.Origin origin = column(index).origin();
    return origin != null && origin.autoIncrement();
  }

  @Override
  public int isNullable(int index) throws SQLException {
    return column(index).nullable() ? columnNullable : columnNoNulls;
  }

  @Override
  public boolean isReadOnly(int index) throws SQLException {
    return column(index).origin() == null;
  }

  @Override
  public boolean isWritable(int index) throws SQLException {
    return !isReadOnly(index);
  }

  @Override
  public boolean isDefinitelyWritable(int index) throws SQLException {
    return isWritable(index) && connection.options.has(Habit.DEFINITELY_WRITABLE);
  }

  @Override
  public boolean isSearchable(int index) throws SQLException {
    column(index);
    return true;
  }

  @Override
  public boolean isCurrency(int index) throws SQLException {
    column(index);
    return false;
  }

  @Override
  public boolean isCaseSensitive(int index) throws SQLException {
    return type(index).caseSensitive();
  }

  @Override
  public boolean isSigned(int index) throws SQLException {
    return type(index).signed();
  }

  @Override
  public int getColumnDisplaySize(int index) throws SQLException {
    return getters.displaySize(column(index).type());
  }

  @Override
  public int getPrecision(int index) throws SQLException {
    return type(index).precision();
  }

  @Override
  public int getScale(int index) throws SQLException {
    return type(index).scale();
  }

  @Override
  public int getColumnType(int index) throws SQLException {
    return type(index).jdbcType();
  }

  @Override
  public String getColumnTypeName(int index) throws SQLException {
    return type(index)
        .nameIfCounting(isAutoIncrement(index) && connection.options.has(Habit.NAMES_SERIAL_TYPES));
  }

  @Override
  public String getColumnClassName(int index) throws SQLException {
    return type(index).javaClass().getName();
  }
}
