package dev.cipolla.clients.pgjdbc;

import dev.cipolla.jdbc.ColumnType;
import dev.cipolla.jdbc.DriverOptions;
import dev.cipolla.jdbc.Getters;
import dev.cipolla.jdbc.NumberGetters;
import dev.cipolla.jdbc.TimeGetters;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.util.Calendar;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** pgjdbc's conversions. The common ones are done here, and all others by pgjdbc itself. */
final class PgjdbcGetters extends Getters {
  private final Cells cells;

  private PgjdbcGetters(DriverOptions options, Cells cells) {
    super(options, new Numbers(options, cells), new Times(options, cells));
    this.cells = cells;
  }

  static Getters of(Connection raw, DriverOptions options) throws SQLException {
    return new PgjdbcGetters(options, new Cells(raw));
  }

  @Override
  public ColumnType describe(SqlType type) {
    try {
      ResultSetMetaData cell = cells.describe(type);
      return new ColumnType(
          cell.getColumnType(1),
          Cells.nameOf(type),
          Class.forName(cell.getColumnClassName(1)),
          cell.getPrecision(1),
          cell.getScale(1),
          cell.isSigned(1),
          cell.isCaseSensitive(1));
    } catch (SQLException | ClassNotFoundException unknownToPgjdbc) {
      return new ColumnType(Types.OTHER, Cells.nameOf(type), Object.class, 0, 0, false, true);
    }
  }

  @Override
  public int displaySize(SqlType type) {
    try {
      return cells.describe(type).getColumnDisplaySize(1);
    } catch (SQLException unknownToPgjdbc) {
      return Integer.MAX_VALUE;
    }
  }

  @Override
  public @Nullable Object object(ResultColumn column, Object value) throws SQLException {
    return switch (column.type().kind()) {
      case CHAR, VARCHAR, TEXT, BIGINT, DECIMAL, DOUBLE, UUID -> value;
      case SMALLINT, INT -> (Object) ((Long) value).intValue();
      case BOOLEAN -> !value.equals(0L);
      case DATE -> times.date(column, value, null);
      default -> cells.<@Nullable Object>get(column, value, cell -> cell.getObject(1));
    };
  }

  @Override
  public String string(ResultColumn column, Object value) throws SQLException {
    return cells.text(column.type(), value);
  }

  @Override
  public @Nullable Object as(Class<?> type, ResultColumn column, Object value) throws SQLException {
    if (type == InputStream.class) {
      return new ByteArrayInputStream(bytes(column, value));
    } else if (type == Reader.class) {
      return new StringReader(string(column, value));
    } else if (value instanceof LocalDate && type == LocalDate.class) {
      return value;
    }
    return cells.<@Nullable Object>get(column, value, cell -> cell.getObject(1, type));
  }

  private static final class Numbers extends NumberGetters {
    private final Cells cells;

    Numbers(DriverOptions options, Cells cells) {
      super(options, false);
      this.cells = cells;
    }

    private static boolean isWhole(ResultColumn column) {
      return column.type().kind().isInteger();
    }

    @Override
    public boolean bool(ResultColumn column, Object value) throws SQLException {
      return column.type().kind() == Kind.BOOLEAN
          ? !value.equals(0L)
          : cells.get(column, value, cell -> cell.getBoolean(1));
    }

    @Override
    public byte toByte(ResultColumn column, Object value) throws SQLException {
      return cells.get(column, value, cell -> cell.getByte(1));
    }

    @Override
    public short toShort(ResultColumn column, Object value) throws SQLException {
      return cells.get(column, value, cell -> cell.getShort(1));
    }

    @Override
    public int toInt(ResultColumn column, Object value) throws SQLException {
      return isWhole(column) && value instanceof Long number && number == number.intValue()
          ? number.intValue()
          : cells.get(column, value, cell -> cell.getInt(1));
    }

    @Override
    public long toLong(ResultColumn column, Object value) throws SQLException {
      return isWhole(column) ? (Long) value : cells.get(column, value, cell -> cell.getLong(1));
    }

    @Override
    public float toFloat(ResultColumn column, Object value) throws SQLException {
      return cells.get(column, value, cell -> cell.getFloat(1));
    }

    @Override
    public double toDouble(ResultColumn column, Object value) throws SQLException {
      return column.type().kind() == Kind.DOUBLE
          ? (Double) value
          : cells.get(column, value, cell -> cell.getDouble(1));
    }

    @Override
    public BigDecimal toDecimal(ResultColumn column, Object value) throws SQLException {
      return value instanceof BigDecimal number
          ? number
          : cells.get(column, value, cell -> cell.getBigDecimal(1));
    }
  }

  private static final class Times extends TimeGetters {
    /** Before this, java.sql.Date counts by another calendar, and zones had local offsets. */
    private static final int FIRST_PLAIN_YEAR = 1920;

    private final Cells cells;

    Times(DriverOptions options, Cells cells) {
      super(options);
      this.cells = cells;
    }

    @Override
    public @Nullable Date date(ResultColumn column, Object value, @Nullable Calendar calendar)
        throws SQLException {
      if (calendar == null
          && value instanceof LocalDate day
          && day.getYear() >= FIRST_PLAIN_YEAR
          && !day.equals(LocalDate.MAX)) {
        return Date.valueOf(day);
      }
      return cells.get(column, value, cell -> cell.getDate(1, calendar));
    }

    @Override
    public @Nullable Time time(ResultColumn column, Object value, @Nullable Calendar calendar)
        throws SQLException {
      return cells.get(column, value, cell -> cell.getTime(1, calendar));
    }

    @Override
    public @Nullable Timestamp timestamp(
        ResultColumn column, Object value, @Nullable Calendar calendar) throws SQLException {
      return cells.get(column, value, cell -> cell.getTimestamp(1, calendar));
    }
  }
}
