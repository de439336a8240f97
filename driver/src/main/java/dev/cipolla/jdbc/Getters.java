package dev.cipolla.jdbc;

import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigInteger;
import java.net.MalformedURLException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.NClob;
import java.sql.SQLException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Converts the engine's values, none of them null, as one wrapped driver's getters would. */
public abstract class Getters {
  public final DriverOptions options;
  public final NumberGetters numbers;
  public final TimeGetters times;

  public Getters(DriverOptions options, NumberGetters numbers) {
    this(options, numbers, new TimeGetters(options));
  }

  public Getters(DriverOptions options, NumberGetters numbers, TimeGetters times) {
    this.options = options;
    this.numbers = numbers;
    this.times = times;
  }

  public abstract ColumnType describe(SqlType type);

  public int displaySize(SqlType type) {
    return describe(type).precision();
  }

  /** The value in the class that {@link ResultSet#getObject(int)} gives. */
  public abstract @Nullable Object object(ResultColumn column, Object value) throws SQLException;

  public abstract String string(ResultColumn column, Object value) throws SQLException;

  public byte[] bytes(ResultColumn column, Object value) throws SQLException {
    return value instanceof byte[] bytes
        ? bytes.clone()
        : string(column, value).getBytes(StandardCharsets.UTF_8);
  }

  /** As {@link ResultSet#getObject(int, Class)}. */
  public @Nullable Object as(Class<?> type, ResultColumn column, Object value) throws SQLException {
    if (column.type().kind() == Kind.OPAQUE && type.isInstance(value)) {
      return value;
    }
    return switch (type.getName()) {
      case "java.lang.String" -> string(column, value);
      case "java.lang.Boolean", "boolean" -> numbers.bool(column, value);
      case "java.lang.Byte", "byte" -> numbers.toByte(column, value);
      case "java.lang.Short", "short" -> numbers.toShort(column, value);
      case "java.lang.Integer", "int" -> numbers.toInt(column, value);
      case "java.lang.Long", "long" -> numbers.toLong(column, value);
      case "java.lang.Float", "float" -> numbers.toFloat(column, value);
      case "java.lang.Double", "double" -> numbers.toDouble(column, value);
      case "java.math.BigDecimal" -> numbers.toDecimal(column, value);
      case "java.math.BigInteger" -> bigInteger(column, value);
      case "[B" -> bytes(column, value);
      case "java.io.InputStream" ->
          new ByteArrayInputStream(bytes(column, streamable(column, value, type)));
      case "java.io.Reader" -> new StringReader(unpadded(column, streamable(column, value, type)));
      case "java.sql.Blob" -> new MemoryBlob(bytes(column, value));
      case "java.sql.Clob", "java.sql.NClob" ->
          new MemoryClob(type == NClob.class ? unpadded(column, value) : string(column, value));
      case "java.util.UUID" -> uuid(column, value);
      case "java.net.URL" -> url(column, value);
      case "java.lang.Object" -> object(column, value);
      case "java.sql.Array", "java.sql.Ref", "java.sql.RowId" ->
          throw Misuse.unsupported(type.getName());
      default -> times.as(type, column, value);
    };
  }

  private Object streamable(ResultColumn column, Object value, Class<?> target)
      throws SQLException {
    if (options.has(Habit.STREAMS_ONLY_STRINGS)
        && !(value instanceof String || value instanceof byte[])) {
      throw Misuse.unconvertible(column, target);
    }
    return value;
  }

  public BigInteger bigInteger(ResultColumn column, Object value) throws SQLException {
    try {
      return new BigInteger(string(column, value));
    } catch (NumberFormatException showsValue) {
      throw Misuse.invalid(column, BigInteger.class);
    }
  }

  private String unpadded(ResultColumn column, Object value) throws SQLException {
    return value instanceof String text ? text : string(column, value);
  }

  private static UUID uuid(ResultColumn column, Object value) throws SQLException {
    if (value instanceof byte[] bytes && bytes.length == 2 * Long.BYTES) {
      ByteBuffer halves = ByteBuffer.wrap(bytes);
      return new UUID(halves.getLong(), halves.getLong());
    } else if (value instanceof String text) {
      try {
        return UUID.fromString(text);
      } catch (IllegalArgumentException showsValue) {
        throw Misuse.unconvertible(column, UUID.class);
      }
    }
    throw Misuse.unconvertible(column, UUID.class);
  }

  private URL url(ResultColumn column, Object value) throws SQLException {
    try {
      return new URL(string(column, value));
    } catch (MalformedURLException showsValue) {
      throw Misuse.invalid(column, URL.class);
    }
  }
}
