package dev.cipolla.databases.oracle;

import dev.cipolla.error.Errors;
import java.io.Serializable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Types;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * A value of one of Oracle's own types, which ojdbc can convert only while it has its connection.
 *
 * @param own what {@link ResultSet#getObject(int)} gave
 * @param standard the same in one of Java's classes
 * @param text what {@link ResultSet#getString(int)} gave
 */
public record OracleValue(Serializable own, Serializable standard, String text)
    implements Serializable {
  static final int BINARY_FLOAT = 100;
  static final int BINARY_DOUBLE = 101;
  private static final int ZONED = -101;
  private static final int LOCALLY_ZONED = -102;
  private static final int YEARS_TO_MONTHS = -103;
  private static final int DAYS_TO_SECONDS = -104;
  private static final int JSON = 2016;

  /**
   * Reads a column of a type that the driver does not compute with. No value needs the result
   * later.
   */
  static @Nullable Object read(ResultSet rows, int column) throws SQLException {
    int type = rows.getMetaData().getColumnType(column);
    return switch (type) {
      case ZONED, LOCALLY_ZONED, YEARS_TO_MONTHS, DAYS_TO_SECONDS, Types.ROWID -> {
        if (!(rows.getObject(column) instanceof Serializable own)) {
          yield rows.getString(column);
        }
        String text = rows.getString(column);
        yield new OracleValue(own, standard(rows, column, type, text), text);
      }
      case Types.CLOB, Types.NCLOB, Types.LONGVARCHAR, JSON -> rows.getString(column);
      case Types.BLOB, Types.LONGVARBINARY -> rows.getBytes(column);
      case Types.TIMESTAMP -> rows.getTimestamp(column);
      case Types.SQLXML -> text(rows.getSQLXML(column));
      default -> {
        Object value = rows.getObject(column);
        if (value == null
            || value instanceof String
            || value instanceof Number
            || value instanceof Boolean
            || value instanceof byte[]) {
          yield value;
        }
        throw Errors.refusal(
            "to read a value of the type "
                + rows.getMetaData().getColumnTypeName(column)
                + " beside protected columns",
            "Read it with a query that names no protected table, or convert it to text.");
      }
    };
  }

  private static @Nullable String text(@Nullable SQLXML document) throws SQLException {
    return document == null ? null : document.getString();
  }

  /** An interval's text is as "-1-2" or "-1 2:3:4.5", where the sign is that of the whole. */
  private static Serializable standard(ResultSet rows, int column, int type, String text)
      throws SQLException {
    return switch (type) {
      case ZONED -> rows.getObject(column, ZonedDateTime.class);
      case LOCALLY_ZONED -> rows.getObject(column, OffsetDateTime.class);
      case YEARS_TO_MONTHS -> Period.parse(text.replaceFirst("(\\d+)-(\\d+)", "P$1Y$2M"));
      case DAYS_TO_SECONDS ->
          Duration.parse(text.replaceFirst("(\\d+) (\\d+):(\\d+):([\\d.]+)", "P$1DT$2H$3M$4S"));
      default -> text;
    };
  }

  /**
   * The bytes of a local time zone's value mean something only in the database that they are from.
   */
  Object portable() {
    return standard instanceof OffsetDateTime ? standard : own;
  }

  /** Equal for equal values in two databases. */
  Object canonical() {
    return standard instanceof OffsetDateTime moment ? moment.toInstant() : standard;
  }

  @Override
  public String toString() {
    return text;
  }
}
