package dev.cipolla.jdbc;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.CallableStatement;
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

/**
 * Sends each call of {@link CallableStatement} to the wrapped driver's statement, if there is one.
 */
abstract class AbstractCallableStatement extends CipollaPreparedStatement
    implements CallableStatement {
  AbstractCallableStatement(
      CipollaConnection connection, ResultOptions options, String sql, Preparer preparer)
      throws SQLException {
    super(connection, options, sql, KeyRequest.NONE, preparer);
  }

  /** The wrapped driver's statement, or null if the procedure runs in the driver. */
  abstract @Nullable CallableStatement callable() throws SQLException;

  /** As {@link #callable}, for setting a parameter whose position only that statement knows. */
  abstract @Nullable CallableStatement callableByName() throws SQLException;

  /** One row, with a column for each parameter. */
  abstract ResultSet outputs() throws SQLException;

  /** Checks that a parameter is an output, and returns its position. */
  abstract int output(int index) throws SQLException;

  abstract int indexOf(String name) throws SQLException;

  @Override
  public @Nullable Array getArray(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getArray(index) : outputs().getArray(output(index));
  }

  @Override
  public @Nullable Array getArray(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getArray(name) : getArray(indexOf(name));
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getBigDecimal(index) : outputs().getBigDecimal(output(index));
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getBigDecimal(name) : getBigDecimal(indexOf(name));
  }

  @Deprecated
  @Override
  public @Nullable BigDecimal getBigDecimal(int index, int scale) throws SQLException {
    CallableStatement call = callable();
    return call != null
        ? call.getBigDecimal(index, scale)
        : outputs().getBigDecimal(output(index), scale);
  }

  @Override
  public @Nullable Blob getBlob(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getBlob(index) : outputs().getBlob(output(index));
  }

  @Override
  public @Nullable Blob getBlob(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getBlob(name) : getBlob(indexOf(name));
  }

  @Override
  public boolean getBoolean(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getBoolean(index) : outputs().getBoolean(output(index));
  }

  @Override
  public boolean getBoolean(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getBoolean(name) : getBoolean(indexOf(name));
  }

  @Override
  public byte getByte(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getByte(index) : outputs().getByte(output(index));
  }

  @Override
  public byte getByte(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getByte(name) : getByte(indexOf(name));
  }

  @Override
  public byte @Nullable [] getBytes(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getBytes(index) : outputs().getBytes(output(index));
  }

  @Override
  public byte @Nullable [] getBytes(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getBytes(name) : getBytes(indexOf(name));
  }

  @Override
  public @Nullable Reader getCharacterStream(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null
        ? call.getCharacterStream(index)
        : outputs().getCharacterStream(output(index));
  }

  @Override
  public @Nullable Reader getCharacterStream(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getCharacterStream(name) : getCharacterStream(indexOf(name));
  }

  @Override
  public @Nullable Clob getClob(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getClob(index) : outputs().getClob(output(index));
  }

  @Override
  public @Nullable Clob getClob(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getClob(name) : getClob(indexOf(name));
  }

  @Override
  public @Nullable Date getDate(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getDate(index) : outputs().getDate(output(index));
  }

  @Override
  public @Nullable Date getDate(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getDate(name) : getDate(indexOf(name));
  }

  @Override
  public @Nullable Date getDate(int index, Calendar calendar) throws SQLException {
    CallableStatement call = callable();
    return call != null
        ? call.getDate(index, calendar)
        : outputs().getDate(output(index), calendar);
  }

  @Override
  public @Nullable Date getDate(String name, Calendar calendar) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getDate(name, calendar) : getDate(indexOf(name), calendar);
  }

  @Override
  public double getDouble(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getDouble(index) : outputs().getDouble(output(index));
  }

  @Override
  public double getDouble(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getDouble(name) : getDouble(indexOf(name));
  }

  @Override
  public float getFloat(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getFloat(index) : outputs().getFloat(output(index));
  }

  @Override
  public float getFloat(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getFloat(name) : getFloat(indexOf(name));
  }

  @Override
  public int getInt(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getInt(index) : outputs().getInt(output(index));
  }

  @Override
  public int getInt(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getInt(name) : getInt(indexOf(name));
  }

  @Override
  public long getLong(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getLong(index) : outputs().getLong(output(index));
  }

  @Override
  public long getLong(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getLong(name) : getLong(indexOf(name));
  }

  @Override
  public @Nullable Reader getNCharacterStream(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null
        ? call.getNCharacterStream(index)
        : outputs().getNCharacterStream(output(index));
  }

  @Override
  public @Nullable Reader getNCharacterStream(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getNCharacterStream(name) : getNCharacterStream(indexOf(name));
  }

  @Override
  public @Nullable NClob getNClob(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getNClob(index) : outputs().getNClob(output(index));
  }

  @Override
  public @Nullable NClob getNClob(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getNClob(name) : getNClob(indexOf(name));
  }

  @Override
  public @Nullable String getNString(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getNString(index) : outputs().getNString(output(index));
  }

  @Override
  public @Nullable String getNString(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getNString(name) : getNString(indexOf(name));
  }

  @Override
  public @Nullable Object getObject(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? guard(call.getObject(index)) : outputs().getObject(output(index));
  }

  @Override
  public @Nullable Object getObject(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? guard(call.getObject(name)) : getObject(indexOf(name));
  }

  @Override
  public <T> @Nullable T getObject(int index, Class<T> type) throws SQLException {
    CallableStatement call = callable();
    return call != null
        ? guard(call.getObject(index, type))
        : outputs().getObject(output(index), type);
  }

  @Override
  public @Nullable Object getObject(int index, Map<String, Class<?>> map) throws SQLException {
    CallableStatement call = callable();
    return call != null
        ? guard(call.getObject(index, map))
        : outputs().getObject(output(index), map);
  }

  @Override
  public <T> @Nullable T getObject(String name, Class<T> type) throws SQLException {
    CallableStatement call = callable();
    return call != null ? guard(call.getObject(name, type)) : getObject(indexOf(name), type);
  }

  @Override
  public @Nullable Object getObject(String name, Map<String, Class<?>> map) throws SQLException {
    CallableStatement call = callable();
    return call != null ? guard(call.getObject(name, map)) : getObject(indexOf(name), map);
  }

  @Override
  public @Nullable Ref getRef(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getRef(index) : outputs().getRef(output(index));
  }

  @Override
  public @Nullable Ref getRef(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getRef(name) : getRef(indexOf(name));
  }

  @Override
  public @Nullable RowId getRowId(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getRowId(index) : outputs().getRowId(output(index));
  }

  @Override
  public @Nullable RowId getRowId(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getRowId(name) : getRowId(indexOf(name));
  }

  @Override
  public @Nullable SQLXML getSQLXML(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getSQLXML(index) : outputs().getSQLXML(output(index));
  }

  @Override
  public @Nullable SQLXML getSQLXML(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getSQLXML(name) : getSQLXML(indexOf(name));
  }

  @Override
  public short getShort(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getShort(index) : outputs().getShort(output(index));
  }

  @Override
  public short getShort(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getShort(name) : getShort(indexOf(name));
  }

  @Override
  public @Nullable String getString(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getString(index) : outputs().getString(output(index));
  }

  @Override
  public @Nullable String getString(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getString(name) : getString(indexOf(name));
  }

  @Override
  public @Nullable Time getTime(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getTime(index) : outputs().getTime(output(index));
  }

  @Override
  public @Nullable Time getTime(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getTime(name) : getTime(indexOf(name));
  }

  @Override
  public @Nullable Time getTime(int index, Calendar calendar) throws SQLException {
    CallableStatement call = callable();
    return call != null
        ? call.getTime(index, calendar)
        : outputs().getTime(output(index), calendar);
  }

  @Override
  public @Nullable Time getTime(String name, Calendar calendar) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getTime(name, calendar) : getTime(indexOf(name), calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getTimestamp(index) : outputs().getTimestamp(output(index));
  }

  @Override
  public @Nullable Timestamp getTimestamp(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getTimestamp(name) : getTimestamp(indexOf(name));
  }

  @Override
  public @Nullable Timestamp getTimestamp(int index, Calendar calendar) throws SQLException {
    CallableStatement call = callable();
    return call != null
        ? call.getTimestamp(index, calendar)
        : outputs().getTimestamp(output(index), calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(String name, Calendar calendar) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getTimestamp(name, calendar) : getTimestamp(indexOf(name), calendar);
  }

  @Override
  public @Nullable URL getURL(int index) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getURL(index) : outputs().getURL(output(index));
  }

  @Override
  public @Nullable URL getURL(String name) throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.getURL(name) : getURL(indexOf(name));
  }

  @Override
  public void registerOutParameter(int index, int type) throws SQLException {
    CallableStatement call = callable();
    if (call != null) {
      call.registerOutParameter(index, type);
    } else {
      output(index);
    }
  }

  @Override
  public void registerOutParameter(String name, int type) throws SQLException {
    CallableStatement call = callable();
    if (call != null) {
      call.registerOutParameter(name, type);
    } else {
      output(indexOf(name));
    }
  }

  @Override
  public void registerOutParameter(int index, SQLType type) throws SQLException {
    CallableStatement call = callable();
    if (call != null) {
      call.registerOutParameter(index, type);
    } else {
      output(index);
    }
  }

  @Override
  public void registerOutParameter(String name, SQLType type) throws SQLException {
    CallableStatement call = callable();
    if (call != null) {
      call.registerOutParameter(name, type);
    } else {
      output(indexOf(name));
    }
  }

  @Override
  public void registerOutParameter(int index, int type, int scale) throws SQLException {
    CallableStatement call = callable();
    if (call != null) {
      call.registerOutParameter(index, type, scale);
    } else {
      output(index);
    }
  }

  @Override
  public void registerOutParameter(int index, int type, String typeName) throws SQLException {
    CallableStatement call = callable();
    if (call != null) {
      call.registerOutParameter(index, type, typeName);
    } else {
      output(index);
    }
  }

  @Override
  public void registerOutParameter(String name, int type, int scale) throws SQLException {
    CallableStatement call = callable();
    if (call != null) {
      call.registerOutParameter(name, type, scale);
    } else {
      output(indexOf(name));
    }
  }

  @Override
  public void registerOutParameter(String name, int type, String typeName) throws SQLException {
    CallableStatement call = callable();
    if (call != null) {
      call.registerOutParameter(name, type, typeName);
    } else {
      output(indexOf(name));
    }
  }

  @Override
  public void registerOutParameter(int index, SQLType type, int scale) throws SQLException {
    CallableStatement call = callable();
    if (call != null) {
      call.registerOutParameter(index, type, scale);
    } else {
      output(index);
    }
  }

  @Override
  public void registerOutParameter(int index, SQLType type, String typeName) throws SQLException {
    CallableStatement call = callable();
    if (call != null) {
      call.registerOutParameter(index, type, typeName);
    } else {
      output(index);
    }
  }

  @Override
  public void registerOutParameter(String name, SQLType type, int scale) throws SQLException {
    CallableStatement call = callable();
    if (call != null) {
      call.registerOutParameter(name, type, scale);
    } else {
      output(indexOf(name));
    }
  }

  @Override
  public void registerOutParameter(String name, SQLType type, String typeName) throws SQLException {
    CallableStatement call = callable();
    if (call != null) {
      call.registerOutParameter(name, type, typeName);
    } else {
      output(indexOf(name));
    }
  }

  @Override
  public void setAsciiStream(String name, InputStream value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setAsciiStream(name, value);
    } else {
      setAsciiStream(indexOf(name), value);
    }
  }

  @Override
  public void setAsciiStream(String name, InputStream value, int length) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setAsciiStream(name, value, length);
    } else {
      setAsciiStream(indexOf(name), value, length);
    }
  }

  @Override
  public void setAsciiStream(String name, InputStream value, long length) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setAsciiStream(name, value, length);
    } else {
      setAsciiStream(indexOf(name), value, length);
    }
  }

  @Override
  public void setBigDecimal(String name, BigDecimal value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setBigDecimal(name, value);
    } else {
      setBigDecimal(indexOf(name), value);
    }
  }

  @Override
  public void setBinaryStream(String name, InputStream value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setBinaryStream(name, value);
    } else {
      setBinaryStream(indexOf(name), value);
    }
  }

  @Override
  public void setBinaryStream(String name, InputStream value, int length) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setBinaryStream(name, value, length);
    } else {
      setBinaryStream(indexOf(name), value, length);
    }
  }

  @Override
  public void setBinaryStream(String name, InputStream value, long length) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setBinaryStream(name, value, length);
    } else {
      setBinaryStream(indexOf(name), value, length);
    }
  }

  @Override
  public void setBlob(String name, InputStream value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setBlob(name, value);
    } else {
      setBlob(indexOf(name), value);
    }
  }

  @Override
  public void setBlob(String name, Blob value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setBlob(name, value);
    } else {
      setBlob(indexOf(name), value);
    }
  }

  @Override
  public void setBlob(String name, InputStream value, long length) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setBlob(name, value, length);
    } else {
      setBlob(indexOf(name), value, length);
    }
  }

  @Override
  public void setBoolean(String name, boolean value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setBoolean(name, value);
    } else {
      setBoolean(indexOf(name), value);
    }
  }

  @Override
  public void setByte(String name, byte value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setByte(name, value);
    } else {
      setByte(indexOf(name), value);
    }
  }

  @Override
  public void setBytes(String name, byte[] value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setBytes(name, value);
    } else {
      setBytes(indexOf(name), value);
    }
  }

  @Override
  public void setCharacterStream(String name, Reader value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setCharacterStream(name, value);
    } else {
      setCharacterStream(indexOf(name), value);
    }
  }

  @Override
  public void setCharacterStream(String name, Reader value, int length) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setCharacterStream(name, value, length);
    } else {
      setCharacterStream(indexOf(name), value, length);
    }
  }

  @Override
  public void setCharacterStream(String name, Reader value, long length) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setCharacterStream(name, value, length);
    } else {
      setCharacterStream(indexOf(name), value, length);
    }
  }

  @Override
  public void setClob(String name, Reader value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setClob(name, value);
    } else {
      setClob(indexOf(name), value);
    }
  }

  @Override
  public void setClob(String name, Clob value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setClob(name, value);
    } else {
      setClob(indexOf(name), value);
    }
  }

  @Override
  public void setClob(String name, Reader value, long length) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setClob(name, value, length);
    } else {
      setClob(indexOf(name), value, length);
    }
  }

  @Override
  public void setDate(String name, Date value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setDate(name, value);
    } else {
      setDate(indexOf(name), value);
    }
  }

  @Override
  public void setDate(String name, Date value, Calendar calendar) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setDate(name, value, calendar);
    } else {
      setDate(indexOf(name), value, calendar);
    }
  }

  @Override
  public void setDouble(String name, double value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setDouble(name, value);
    } else {
      setDouble(indexOf(name), value);
    }
  }

  @Override
  public void setFloat(String name, float value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setFloat(name, value);
    } else {
      setFloat(indexOf(name), value);
    }
  }

  @Override
  public void setInt(String name, int value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setInt(name, value);
    } else {
      setInt(indexOf(name), value);
    }
  }

  @Override
  public void setLong(String name, long value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setLong(name, value);
    } else {
      setLong(indexOf(name), value);
    }
  }

  @Override
  public void setNCharacterStream(String name, Reader value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setNCharacterStream(name, value);
    } else {
      setNCharacterStream(indexOf(name), value);
    }
  }

  @Override
  public void setNCharacterStream(String name, Reader value, long length) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setNCharacterStream(name, value, length);
    } else {
      setNCharacterStream(indexOf(name), value, length);
    }
  }

  @Override
  public void setNClob(String name, Reader value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setNClob(name, value);
    } else {
      setNClob(indexOf(name), value);
    }
  }

  @Override
  public void setNClob(String name, NClob value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setNClob(name, value);
    } else {
      setNClob(indexOf(name), value);
    }
  }

  @Override
  public void setNClob(String name, Reader value, long length) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setNClob(name, value, length);
    } else {
      setNClob(indexOf(name), value, length);
    }
  }

  @Override
  public void setNString(String name, String value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setNString(name, value);
    } else {
      setNString(indexOf(name), value);
    }
  }

  @Override
  public void setNull(String name, int type) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setNull(name, type);
    } else {
      setNull(indexOf(name), type);
    }
  }

  @Override
  public void setNull(String name, int type, String typeName) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setNull(name, type, typeName);
    } else {
      setNull(indexOf(name), type, typeName);
    }
  }

  @Override
  public void setObject(String name, Object value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setObject(name, value);
    } else {
      setObject(indexOf(name), value);
    }
  }

  @Override
  public void setObject(String name, Object value, int type) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setObject(name, value, type);
    } else {
      setObject(indexOf(name), value, type);
    }
  }

  @Override
  public void setObject(String name, Object value, SQLType type) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setObject(name, value, type);
    } else {
      setObject(indexOf(name), value, type);
    }
  }

  @Override
  public void setObject(String name, Object value, int type, int scale) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setObject(name, value, type, scale);
    } else {
      setObject(indexOf(name), value, type, scale);
    }
  }

  @Override
  public void setObject(String name, Object value, SQLType type, int scale) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setObject(name, value, type, scale);
    } else {
      setObject(indexOf(name), value, type, scale);
    }
  }

  @Override
  public void setRowId(String name, RowId value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setRowId(name, value);
    } else {
      setRowId(indexOf(name), value);
    }
  }

  @Override
  public void setSQLXML(String name, SQLXML value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setSQLXML(name, value);
    } else {
      setSQLXML(indexOf(name), value);
    }
  }

  @Override
  public void setShort(String name, short value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setShort(name, value);
    } else {
      setShort(indexOf(name), value);
    }
  }

  @Override
  public void setString(String name, String value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setString(name, value);
    } else {
      setString(indexOf(name), value);
    }
  }

  @Override
  public void setTime(String name, Time value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setTime(name, value);
    } else {
      setTime(indexOf(name), value);
    }
  }

  @Override
  public void setTime(String name, Time value, Calendar calendar) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setTime(name, value, calendar);
    } else {
      setTime(indexOf(name), value, calendar);
    }
  }

  @Override
  public void setTimestamp(String name, Timestamp value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setTimestamp(name, value);
    } else {
      setTimestamp(indexOf(name), value);
    }
  }

  @Override
  public void setTimestamp(String name, Timestamp value, Calendar calendar) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setTimestamp(name, value, calendar);
    } else {
      setTimestamp(indexOf(name), value, calendar);
    }
  }

  @Override
  public void setURL(String name, URL value) throws SQLException {
    CallableStatement call = callableByName();
    if (call != null) {
      call.setURL(name, value);
    } else {
      setURL(indexOf(name), value);
    }
  }

  @Override
  public boolean wasNull() throws SQLException {
    CallableStatement call = callable();
    return call != null ? call.wasNull() : outputs().wasNull();
  }
}
