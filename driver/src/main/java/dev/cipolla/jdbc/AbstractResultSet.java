package dev.cipolla.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns each call by label into the one by position, and each new value into one call. */
abstract class AbstractResultSet extends Wrapping implements ResultSet {
  /**
   * Takes any object that an update method takes, or one of the {@link Setters} records around it.
   */
  void change(int index, @Nullable Object value) throws SQLException {
    throw Misuse.notUpdatable();
  }

  @Override
  public void cancelRowUpdates() throws SQLException {
    throw Misuse.notUpdatable();
  }

  @Override
  public void deleteRow() throws SQLException {
    throw Misuse.notUpdatable();
  }

  @Override
  public @Nullable Array getArray(String label) throws SQLException {
    return getArray(findColumn(label));
  }

  @Override
  public @Nullable InputStream getAsciiStream(String label) throws SQLException {
    return getAsciiStream(findColumn(label));
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(String label) throws SQLException {
    return getBigDecimal(findColumn(label));
  }

  @Deprecated
  @Override
  public @Nullable BigDecimal getBigDecimal(String label, int scale) throws SQLException {
    return getBigDecimal(findColumn(label), scale);
  }

  @Override
  public @Nullable InputStream getBinaryStream(String label) throws SQLException {
    return getBinaryStream(findColumn(label));
  }

  @Override
  public @Nullable Blob getBlob(String label) throws SQLException {
    return getBlob(findColumn(label));
  }

  @Override
  public boolean getBoolean(String label) throws SQLException {
    return getBoolean(findColumn(label));
  }

  @Override
  public byte getByte(String label) throws SQLException {
    return getByte(findColumn(label));
  }

  @Override
  public byte @Nullable [] getBytes(String label) throws SQLException {
    return getBytes(findColumn(label));
  }

  @Override
  public @Nullable Reader getCharacterStream(String label) throws SQLException {
    return getCharacterStream(findColumn(label));
  }

  @Override
  public @Nullable Clob getClob(String label) throws SQLException {
    return getClob(findColumn(label));
  }

  @Override
  public @Nullable Date getDate(String label) throws SQLException {
    return getDate(findColumn(label));
  }

  @Override
  public @Nullable Date getDate(String label, Calendar calendar) throws SQLException {
    return getDate(findColumn(label), calendar);
  }

  @Override
  public double getDouble(String label) throws SQLException {
    return getDouble(findColumn(label));
  }

  @Override
  public float getFloat(String label) throws SQLException {
    return getFloat(findColumn(label));
  }

  @Override
  public int getInt(String label) throws SQLException {
    return getInt(findColumn(label));
  }

  @Override
  public long getLong(String label) throws SQLException {
    return getLong(findColumn(label));
  }

  @Override
  public @Nullable Reader getNCharacterStream(String label) throws SQLException {
    return getNCharacterStream(findColumn(label));
  }

  @Override
  public @Nullable NClob getNClob(String label) throws SQLException {
    return getNClob(findColumn(label));
  }

  @Override
  public @Nullable String getNString(String label) throws SQLException {
    return getNString(findColumn(label));
  }

  @Override
  public @Nullable Object getObject(String label) throws SQLException {
    return getObject(findColumn(label));
  }

  @Override
  public <T> @Nullable T getObject(String label, Class<T> type) throws SQLException {
    return getObject(findColumn(label), type);
  }

  @Override
  public @Nullable Object getObject(String label, Map<String, Class<?>> map) throws SQLException {
    return getObject(findColumn(label), map);
  }

  @Override
  public @Nullable Ref getRef(String label) throws SQLException {
    return getRef(findColumn(label));
  }

  @Override
  public @Nullable RowId getRowId(String label) throws SQLException {
    return getRowId(findColumn(label));
  }

  @Override
  public @Nullable SQLXML getSQLXML(String label) throws SQLException {
    return getSQLXML(findColumn(label));
  }

  @Override
  public short getShort(String label) throws SQLException {
    return getShort(findColumn(label));
  }

  @Override
  public @Nullable String getString(String label) throws SQLException {
    return getString(findColumn(label));
  }

  @Override
  public @Nullable Time getTime(String label) throws SQLException {
    return getTime(findColumn(label));
  }

  @Override
  public @Nullable Time getTime(String label, Calendar calendar) throws SQLException {
    return getTime(findColumn(label), calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(String label) throws SQLException {
    return getTimestamp(findColumn(label));
  }

  @Override
  public @Nullable Timestamp getTimestamp(String label, Calendar calendar) throws SQLException {
    return getTimestamp(findColumn(label), calendar);
  }

  @Override
  public @Nullable URL getURL(String label) throws SQLException {
    return getURL(findColumn(label));
  }

  @Deprecated
  @Override
  public @Nullable InputStream getUnicodeStream(String label) throws SQLException {
    return getUnicodeStream(findColumn(label));
  }

  @Override
  public void insertRow() throws SQLException {
    throw Misuse.notUpdatable();
  }

  @Override
  public void moveToCurrentRow() throws SQLException {
    throw Misuse.notUpdatable();
  }

  @Override
  public void moveToInsertRow() throws SQLException {
    throw Misuse.notUpdatable();
  }

  @Override
  public void refreshRow() throws SQLException {
    throw Misuse.notUpdatable();
  }

  @Override
  public boolean rowDeleted() throws SQLException {
    throw Misuse.unsupported("rowDeleted");
  }

  @Override
  public boolean rowInserted() throws SQLException {
    throw Misuse.unsupported("rowInserted");
  }

  @Override
  public boolean rowUpdated() throws SQLException {
    throw Misuse.unsupported("rowUpdated");
  }

  @Override
  public void updateArray(int column, Array value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateArray(String label, Array value) throws SQLException {
    updateArray(findColumn(label), value);
  }

  @Override
  public void updateAsciiStream(int column, InputStream value) throws SQLException {
    change(column, new Setters.EncodedText(value, Setters.ALL));
  }

  @Override
  public void updateAsciiStream(String label, InputStream value) throws SQLException {
    updateAsciiStream(findColumn(label), value);
  }

  @Override
  public void updateAsciiStream(int column, InputStream value, int length) throws SQLException {
    change(column, new Setters.EncodedText(value, length));
  }

  @Override
  public void updateAsciiStream(int column, InputStream value, long length) throws SQLException {
    change(column, new Setters.EncodedText(value, length));
  }

  @Override
  public void updateAsciiStream(String label, InputStream value, int length) throws SQLException {
    updateAsciiStream(findColumn(label), value, length);
  }

  @Override
  public void updateAsciiStream(String label, InputStream value, long length) throws SQLException {
    updateAsciiStream(findColumn(label), value, length);
  }

  @Override
  public void updateBigDecimal(int column, BigDecimal value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateBigDecimal(String label, BigDecimal value) throws SQLException {
    updateBigDecimal(findColumn(label), value);
  }

  @Override
  public void updateBinaryStream(int column, InputStream value) throws SQLException {
    change(column, new Setters.Bytes(value, Setters.ALL));
  }

  @Override
  public void updateBinaryStream(String label, InputStream value) throws SQLException {
    updateBinaryStream(findColumn(label), value);
  }

  @Override
  public void updateBinaryStream(int column, InputStream value, int length) throws SQLException {
    change(column, new Setters.Bytes(value, length));
  }

  @Override
  public void updateBinaryStream(int column, InputStream value, long length) throws SQLException {
    change(column, new Setters.Bytes(value, length));
  }

  @Override
  public void updateBinaryStream(String label, InputStream value, int length) throws SQLException {
    updateBinaryStream(findColumn(label), value, length);
  }

  @Override
  public void updateBinaryStream(String label, InputStream value, long length) throws SQLException {
    updateBinaryStream(findColumn(label), value, length);
  }

  @Override
  public void updateBlob(int column, InputStream value) throws SQLException {
    change(column, new Setters.Bytes(value, Setters.ALL));
  }

  @Override
  public void updateBlob(int column, Blob value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateBlob(String label, InputStream value) throws SQLException {
    updateBlob(findColumn(label), value);
  }

  @Override
  public void updateBlob(String label, Blob value) throws SQLException {
    updateBlob(findColumn(label), value);
  }

  @Override
  public void updateBlob(int column, InputStream value, long length) throws SQLException {
    change(column, new Setters.Bytes(value, length));
  }

  @Override
  public void updateBlob(String label, InputStream value, long length) throws SQLException {
    updateBlob(findColumn(label), value, length);
  }

  @Override
  public void updateBoolean(int column, boolean value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateBoolean(String label, boolean value) throws SQLException {
    updateBoolean(findColumn(label), value);
  }

  @Override
  public void updateByte(int column, byte value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateByte(String label, byte value) throws SQLException {
    updateByte(findColumn(label), value);
  }

  @Override
  public void updateBytes(int column, byte[] value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateBytes(String label, byte[] value) throws SQLException {
    updateBytes(findColumn(label), value);
  }

  @Override
  public void updateCharacterStream(int column, Reader value) throws SQLException {
    change(column, new Setters.Characters(value, Setters.ALL));
  }

  @Override
  public void updateCharacterStream(String label, Reader value) throws SQLException {
    updateCharacterStream(findColumn(label), value);
  }

  @Override
  public void updateCharacterStream(int column, Reader value, int length) throws SQLException {
    change(column, new Setters.Characters(value, length));
  }

  @Override
  public void updateCharacterStream(int column, Reader value, long length) throws SQLException {
    change(column, new Setters.Characters(value, length));
  }

  @Override
  public void updateCharacterStream(String label, Reader value, int length) throws SQLException {
    updateCharacterStream(findColumn(label), value, length);
  }

  @Override
  public void updateCharacterStream(String label, Reader value, long length) throws SQLException {
    updateCharacterStream(findColumn(label), value, length);
  }

  @Override
  public void updateClob(int column, Reader value) throws SQLException {
    change(column, new Setters.Characters(value, Setters.ALL));
  }

  @Override
  public void updateClob(int column, Clob value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateClob(String label, Reader value) throws SQLException {
    updateClob(findColumn(label), value);
  }

  @Override
  public void updateClob(String label, Clob value) throws SQLException {
    updateClob(findColumn(label), value);
  }

  @Override
  public void updateClob(int column, Reader value, long length) throws SQLException {
    change(column, new Setters.Characters(value, length));
  }

  @Override
  public void updateClob(String label, Reader value, long length) throws SQLException {
    updateClob(findColumn(label), value, length);
  }

  @Override
  public void updateDate(int column, Date value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateDate(String label, Date value) throws SQLException {
    updateDate(findColumn(label), value);
  }

  @Override
  public void updateDouble(int column, double value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateDouble(String label, double value) throws SQLException {
    updateDouble(findColumn(label), value);
  }

  @Override
  public void updateFloat(int column, float value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateFloat(String label, float value) throws SQLException {
    updateFloat(findColumn(label), value);
  }

  @Override
  public void updateInt(int column, int value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateInt(String label, int value) throws SQLException {
    updateInt(findColumn(label), value);
  }

  @Override
  public void updateLong(int column, long value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateLong(String label, long value) throws SQLException {
    updateLong(findColumn(label), value);
  }

  @Override
  public void updateNCharacterStream(int column, Reader value) throws SQLException {
    change(column, new Setters.Characters(value, Setters.ALL));
  }

  @Override
  public void updateNCharacterStream(String label, Reader value) throws SQLException {
    updateNCharacterStream(findColumn(label), value);
  }

  @Override
  public void updateNCharacterStream(int column, Reader value, long length) throws SQLException {
    change(column, new Setters.Characters(value, length));
  }

  @Override
  public void updateNCharacterStream(String label, Reader value, long length) throws SQLException {
    updateNCharacterStream(findColumn(label), value, length);
  }

  @Override
  public void updateNClob(int column, Reader value) throws SQLException {
    change(column, new Setters.Characters(value, Setters.ALL));
  }

  @Override
  public void updateNClob(int column, NClob value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateNClob(String label, Reader value) throws SQLException {
    updateNClob(findColumn(label), value);
  }

  @Override
  public void updateNClob(String label, NClob value) throws SQLException {
    updateNClob(findColumn(label), value);
  }

  @Override
  public void updateNClob(int column, Reader value, long length) throws SQLException {
    change(column, new Setters.Characters(value, length));
  }

  @Override
  public void updateNClob(String label, Reader value, long length) throws SQLException {
    updateNClob(findColumn(label), value, length);
  }

  @Override
  public void updateNString(int column, String value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateNString(String label, String value) throws SQLException {
    updateNString(findColumn(label), value);
  }

  @Override
  public void updateNull(int column) throws SQLException {
    change(column, null);
  }

  @Override
  public void updateNull(String label) throws SQLException {
    updateNull(findColumn(label));
  }

  @Override
  public void updateObject(int column, Object value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateObject(String label, Object value) throws SQLException {
    updateObject(findColumn(label), value);
  }

  @Override
  public void updateObject(int column, Object value, int scale) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateObject(String label, Object value, int scale) throws SQLException {
    updateObject(findColumn(label), value, scale);
  }

  @Override
  public void updateObject(int column, Object value, SQLType type) throws SQLException {
    change(column, new Setters.Typed(value, type.getVendorTypeNumber(), Setters.ALL));
  }

  @Override
  public void updateObject(String label, Object value, SQLType type) throws SQLException {
    updateObject(findColumn(label), value, type);
  }

  @Override
  public void updateObject(int column, Object value, SQLType type, int scale) throws SQLException {
    change(column, new Setters.Typed(value, type.getVendorTypeNumber(), scale));
  }

  @Override
  public void updateObject(String label, Object value, SQLType type, int scale)
      throws SQLException {
    updateObject(findColumn(label), value, type, scale);
  }

  @Override
  public void updateRef(int column, Ref value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateRef(String label, Ref value) throws SQLException {
    updateRef(findColumn(label), value);
  }

  @Override
  public void updateRow() throws SQLException {
    throw Misuse.notUpdatable();
  }

  @Override
  public void updateRowId(int column, RowId value) throws SQLException {
    throw Misuse.notUpdatable();
  }

  @Override
  public void updateRowId(String label, RowId value) throws SQLException {
    throw Misuse.notUpdatable();
  }

  @Override
  public void updateSQLXML(int column, SQLXML value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateSQLXML(String label, SQLXML value) throws SQLException {
    updateSQLXML(findColumn(label), value);
  }

  @Override
  public void updateShort(int column, short value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateShort(String label, short value) throws SQLException {
    updateShort(findColumn(label), value);
  }

  @Override
  public void updateString(int column, String value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateString(String label, String value) throws SQLException {
    updateString(findColumn(label), value);
  }

  @Override
  public void updateTime(int column, Time value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateTime(String label, Time value) throws SQLException {
    updateTime(findColumn(label), value);
  }

  @Override
  public void updateTimestamp(int column, Timestamp value) throws SQLException {
    change(column, value);
  }

  @Override
  public void updateTimestamp(String label, Timestamp value) throws SQLException {
    updateTimestamp(findColumn(label), value);
  }
}
