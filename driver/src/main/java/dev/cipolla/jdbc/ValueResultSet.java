package dev.cipolla.jdbc;

import dev.cipolla.plan.ResultColumn;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSetMetaData;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A result that the driver made. Its getters convert as those of the wrapped driver do. */
sealed class ValueResultSet extends PositionedResultSet permits UpdatableResultSet {
  private final Getters getters;
  private boolean wasNull;

  ValueResultSet(
      List<ResultColumn> columns,
      Rows rows,
      Getters getters,
      CipollaConnection connection,
      @Nullable Results owner) {
    super(columns, rows, connection, owner);
    this.getters = getters;
  }

  private @Nullable Object cell(int index) throws SQLException {
    Object value = content(index);
    wasNull = value == null;
    return value;
  }

  @Nullable Object content(int index) throws SQLException {
    checkOnRow();
    checkIndex(index);
    return rows.get(index - 1);
  }

  final void checkOnRow() throws SQLException {
    checkOpen();
    if (!rows.onRow()) {
      throw Misuse.state(
          rows.position() == 0 ? "Before start of result set" : "After end of result set");
    }
  }

  final void checkIndex(int index) throws SQLException {
    if (index < 1 || index > columns.size()) {
      throw Misuse.argument(
          "Column Index out of range, " + index + " is not between 1 and " + columns.size() + ".");
    }
  }

  private ResultColumn at(int index) {
    return columns.get(index - 1);
  }

  /** A zero date can turn into null. */
  private <T> @Nullable T noting(@Nullable T value) {
    wasNull = value == null;
    return value;
  }

  @Override
  public boolean wasNull() throws SQLException {
    checkOpen();
    return wasNull;
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    return new ValueMetaData(columns, getters, connection);
  }

  @Override
  public @Nullable Object getObject(int index) throws SQLException {
    Object value = cell(index);
    return value == null ? null : noting(getters.object(at(index), value));
  }

  @Override
  public @Nullable Object getObject(int index, Map<String, Class<?>> map) throws SQLException {
    return getObject(index);
  }

  @Override
  @SuppressWarnings("unchecked") // Class.cast rejects the boxes of primitive types.
  public <T> @Nullable T getObject(int index, Class<T> type) throws SQLException {
    if (type == null) {
      throw Misuse.argument("Type parameter can not be null");
    }
    Object value = cell(index);
    return value == null ? null : (T) noting(getters.as(type, at(index), value));
  }

  @Override
  public @Nullable String getString(int index) throws SQLException {
    Object value = cell(index);
    return value == null ? null : getters.string(at(index), value);
  }

  @Override
  public @Nullable String getNString(int index) throws SQLException {
    return getString(index);
  }

  @Override
  public boolean getBoolean(int index) throws SQLException {
    Object value = cell(index);
    return value != null && getters.numbers.bool(at(index), value);
  }

  @Override
  public byte getByte(int index) throws SQLException {
    Object value = cell(index);
    return value == null ? 0 : getters.numbers.toByte(at(index), value);
  }

  @Override
  public short getShort(int index) throws SQLException {
    Object value = cell(index);
    return value == null ? 0 : getters.numbers.toShort(at(index), value);
  }

  @Override
  public int getInt(int index) throws SQLException {
    Object value = cell(index);
    return value == null ? 0 : getters.numbers.toInt(at(index), value);
  }

  @Override
  public long getLong(int index) throws SQLException {
    Object value = cell(index);
    return value == null ? 0 : getters.numbers.toLong(at(index), value);
  }

  @Override
  public float getFloat(int index) throws SQLException {
    Object value = cell(index);
    return value == null ? 0 : getters.numbers.toFloat(at(index), value);
  }

  @Override
  public double getDouble(int index) throws SQLException {
    Object value = cell(index);
    return value == null ? 0 : getters.numbers.toDouble(at(index), value);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int index) throws SQLException {
    Object value = cell(index);
    return value == null ? null : getters.numbers.toDecimal(at(index), value);
  }

  @Deprecated
  @Override
  public @Nullable BigDecimal getBigDecimal(int index, int scale) throws SQLException {
    BigDecimal value = getBigDecimal(index);
    return value == null ? null : value.setScale(scale, RoundingMode.HALF_UP);
  }

  @Override
  public byte @Nullable [] getBytes(int index) throws SQLException {
    Object value = cell(index);
    return value == null ? null : getters.bytes(at(index), value);
  }

  @Override
  public @Nullable Date getDate(int index) throws SQLException {
    return getDate(index, null);
  }

  @Override
  public @Nullable Date getDate(int index, @Nullable Calendar calendar) throws SQLException {
    Object value = cell(index);
    return value == null ? null : noting(getters.times.date(at(index), value, calendar));
  }

  @Override
  public @Nullable Time getTime(int index) throws SQLException {
    return getTime(index, null);
  }

  @Override
  public @Nullable Time getTime(int index, @Nullable Calendar calendar) throws SQLException {
    Object value = cell(index);
    return value == null ? null : noting(getters.times.time(at(index), value, calendar));
  }

  @Override
  public @Nullable Timestamp getTimestamp(int index) throws SQLException {
    return getTimestamp(index, null);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int index, @Nullable Calendar calendar)
      throws SQLException {
    Object value = cell(index);
    return value == null ? null : noting(getters.times.timestamp(at(index), value, calendar));
  }

  @Override
  public @Nullable InputStream getBinaryStream(int index) throws SQLException {
    return getObject(index, InputStream.class);
  }

  @Override
  public @Nullable InputStream getAsciiStream(int index) throws SQLException {
    return getBinaryStream(index);
  }

  @Deprecated
  @Override
  public @Nullable InputStream getUnicodeStream(int index) throws SQLException {
    return getBinaryStream(index);
  }

  @Override
  public @Nullable Reader getCharacterStream(int index) throws SQLException {
    return getObject(index, Reader.class);
  }

  @Override
  public @Nullable Reader getNCharacterStream(int index) throws SQLException {
    return getCharacterStream(index);
  }

  @Override
  public @Nullable Blob getBlob(int index) throws SQLException {
    return getObject(index, Blob.class);
  }

  @Override
  public @Nullable Clob getClob(int index) throws SQLException {
    return getObject(index, Clob.class);
  }

  @Override
  public @Nullable NClob getNClob(int index) throws SQLException {
    return getObject(index, NClob.class);
  }

  @Override
  public @Nullable URL getURL(int index) throws SQLException {
    return getObject(index, URL.class);
  }

  @Override
  public @Nullable SQLXML getSQLXML(int index) throws SQLException {
    if (!connection.options.has(Habit.XML_IN_MEMORY)) {
      throw Misuse.unsupported("SQLXML");
    }

    SQLXML xml = connection.raw.createSQLXML();
    xml.setString(getString(index));
    return xml;
  }

  @Override
  public @Nullable Array getArray(int index) throws SQLException {
    return getObject(index, Array.class);
  }

  @Override
  public @Nullable Ref getRef(int index) throws SQLException {
    return getObject(index, Ref.class);
  }

  @Override
  public @Nullable RowId getRowId(int index) throws SQLException {
    return getObject(index, RowId.class);
  }
}
