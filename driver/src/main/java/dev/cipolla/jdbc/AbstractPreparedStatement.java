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
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Gives each parameter to the wrapped driver's statement, if there is one, and keeps it. */
abstract class AbstractPreparedStatement extends CipollaStatement implements PreparedStatement {
  AbstractPreparedStatement(CipollaConnection connection, ResultOptions options) {
    super(connection, options);
  }

  /** The wrapped driver's statement, or null if the statement does not pass through. */
  abstract @Nullable PreparedStatement passing() throws SQLException;

  /** Keeps any object that a setter takes, or one of the {@link Setters} records around it. */
  abstract void keep(int index, @Nullable Object value) throws SQLException;

  @Override
  public void setArray(int index, Array value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setArray(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setAsciiStream(int index, InputStream value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setAsciiStream(index, value);
    }
    keep(index, new Setters.EncodedText(value, Setters.ALL));
  }

  @Override
  public void setAsciiStream(int index, InputStream value, int length) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setAsciiStream(index, value, length);
    }
    keep(index, new Setters.EncodedText(value, length));
  }

  @Override
  public void setAsciiStream(int index, InputStream value, long length) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setAsciiStream(index, value, length);
    }
    keep(index, new Setters.EncodedText(value, length));
  }

  @Override
  public void setBigDecimal(int index, BigDecimal value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setBigDecimal(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setBinaryStream(int index, InputStream value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setBinaryStream(index, value);
    }
    keep(index, new Setters.Bytes(value, Setters.ALL));
  }

  @Override
  public void setBinaryStream(int index, InputStream value, int length) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setBinaryStream(index, value, length);
    }
    keep(index, new Setters.Bytes(value, length));
  }

  @Override
  public void setBinaryStream(int index, InputStream value, long length) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setBinaryStream(index, value, length);
    }
    keep(index, new Setters.Bytes(value, length));
  }

  @Override
  public void setBlob(int index, InputStream value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setBlob(index, value);
    }
    keep(index, new Setters.Bytes(value, Setters.ALL));
  }

  @Override
  public void setBlob(int index, Blob value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setBlob(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setBlob(int index, InputStream value, long length) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setBlob(index, value, length);
    }
    keep(index, new Setters.Bytes(value, length));
  }

  @Override
  public void setBoolean(int index, boolean value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setBoolean(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setByte(int index, byte value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setByte(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setBytes(int index, byte[] value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setBytes(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setCharacterStream(int index, Reader value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setCharacterStream(index, value);
    }
    keep(index, new Setters.Characters(value, Setters.ALL));
  }

  @Override
  public void setCharacterStream(int index, Reader value, int length) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setCharacterStream(index, value, length);
    }
    keep(index, new Setters.Characters(value, length));
  }

  @Override
  public void setCharacterStream(int index, Reader value, long length) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setCharacterStream(index, value, length);
    }
    keep(index, new Setters.Characters(value, length));
  }

  @Override
  public void setClob(int index, Reader value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setClob(index, value);
    }
    keep(index, new Setters.Characters(value, Setters.ALL));
  }

  @Override
  public void setClob(int index, Clob value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setClob(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setClob(int index, Reader value, long length) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setClob(index, value, length);
    }
    keep(index, new Setters.Characters(value, length));
  }

  @Override
  public void setDate(int index, Date value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setDate(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setDate(int index, Date value, Calendar calendar) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setDate(index, value, calendar);
    }
    keep(index, new Setters.Zoned(value, calendar));
  }

  @Override
  public void setDouble(int index, double value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setDouble(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setFloat(int index, float value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setFloat(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setInt(int index, int value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setInt(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setLong(int index, long value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setLong(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setNCharacterStream(int index, Reader value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setNCharacterStream(index, value);
    }
    keep(index, new Setters.Characters(value, Setters.ALL));
  }

  @Override
  public void setNCharacterStream(int index, Reader value, long length) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setNCharacterStream(index, value, length);
    }
    keep(index, new Setters.Characters(value, length));
  }

  @Override
  public void setNClob(int index, Reader value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setNClob(index, value);
    }
    keep(index, new Setters.Characters(value, Setters.ALL));
  }

  @Override
  public void setNClob(int index, NClob value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setNClob(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setNClob(int index, Reader value, long length) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setNClob(index, value, length);
    }
    keep(index, new Setters.Characters(value, length));
  }

  @Override
  public void setNString(int index, String value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setNString(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setNull(int index, int type) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setNull(index, type);
    }
    keep(index, new Setters.Typed(null, type, Setters.ALL));
  }

  @Override
  public void setNull(int index, int type, String typeName) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setNull(index, type, typeName);
    }
    keep(index, new Setters.Typed(null, type, Setters.ALL));
  }

  @Override
  public void setObject(int index, Object value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setObject(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setObject(int index, Object value, int type) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setObject(index, value, type);
    }
    keep(index, new Setters.Typed(value, type, Setters.ALL));
  }

  @Override
  public void setObject(int index, Object value, SQLType type) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setObject(index, value, type);
    }
    keep(index, new Setters.Typed(value, type.getVendorTypeNumber(), Setters.ALL));
  }

  @Override
  public void setObject(int index, Object value, int type, int scale) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setObject(index, value, type, scale);
    }
    keep(index, new Setters.Typed(value, type, scale));
  }

  @Override
  public void setObject(int index, Object value, SQLType type, int scale) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setObject(index, value, type, scale);
    }
    keep(index, new Setters.Typed(value, type.getVendorTypeNumber(), scale));
  }

  @Override
  public void setRef(int index, Ref value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setRef(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setRowId(int index, RowId value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setRowId(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setSQLXML(int index, SQLXML value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setSQLXML(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setShort(int index, short value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setShort(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setString(int index, String value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setString(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setTime(int index, Time value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setTime(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setTime(int index, Time value, Calendar calendar) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setTime(index, value, calendar);
    }
    keep(index, new Setters.Zoned(value, calendar));
  }

  @Override
  public void setTimestamp(int index, Timestamp value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setTimestamp(index, value);
    }
    keep(index, value);
  }

  @Override
  public void setTimestamp(int index, Timestamp value, Calendar calendar) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setTimestamp(index, value, calendar);
    }
    keep(index, new Setters.Zoned(value, calendar));
  }

  @Override
  public void setURL(int index, URL value) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setURL(index, value);
    }
    keep(index, value);
  }

  @Deprecated
  @Override
  public void setUnicodeStream(int index, InputStream value, int length) throws SQLException {
    PreparedStatement statement = passing();
    if (statement != null) {
      statement.setUnicodeStream(index, value, length);
    }
    keep(index, new Setters.EncodedText(value, length));
  }
}
