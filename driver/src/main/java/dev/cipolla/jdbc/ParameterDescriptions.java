package dev.cipolla.jdbc;

import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Collections;
import java.util.List;

/** Describes the parameters of a statement that runs in the driver. */
final class ParameterDescriptions extends Wrapping implements ParameterMetaData {
  /** {@code mode} is one of the constants of {@link ParameterMetaData}. */
  record Entry(int mode, ColumnType type) {}

  /** What Connector/J says of every parameter of a statement that it prepares itself. */
  private static final Entry UNTYPED =
      new Entry(
          parameterModeIn,
          new ColumnType(Types.VARCHAR, "VARCHAR", String.class, 0, 0, false, false));

  private final List<Entry> entries;

  ParameterDescriptions(List<Entry> entries) {
    this.entries = entries;
  }

  static ParameterDescriptions untyped(int count) {
    return new ParameterDescriptions(Collections.nCopies(count, UNTYPED));
  }

  @Override
  public int getParameterCount() {
    return entries.size();
  }

  @Override
  public int isNullable(int index) throws SQLException {
    entry(index);
    return parameterNullableUnknown;
  }

  @Override
  public boolean isSigned(int index) throws SQLException {
    return entry(index).type().signed();
  }

  @Override
  public int getPrecision(int index) throws SQLException {
    return entry(index).type().precision();
  }

  @Override
  public int getScale(int index) throws SQLException {
    return entry(index).type().scale();
  }

  @Override
  public int getParameterType(int index) throws SQLException {
    return entry(index).type().jdbcType();
  }

  @Override
  public String getParameterTypeName(int index) throws SQLException {
    return entry(index).type().name();
  }

  @Override
  public String getParameterClassName(int index) throws SQLException {
    return entry(index).type().javaClass().getName();
  }

  @Override
  public int getParameterMode(int index) throws SQLException {
    return entry(index).mode();
  }

  private Entry entry(int index) throws SQLException {
    if (index < 1 || index > entries.size()) {
      throw Misuse.argument(
          "Parameter index " + index + " is not between 1 and " + entries.size() + ".");
    }
    return entries.get(index - 1);
  }
}
