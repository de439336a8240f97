package dev.cipolla.clients.ojdbc;

import dev.cipolla.clients.h2.H2Getters;
import dev.cipolla.databases.oracle.OracleTypes;
import dev.cipolla.databases.oracle.OracleValue;
import dev.cipolla.jdbc.ColumnType;
import dev.cipolla.jdbc.DriverOptions;
import dev.cipolla.jdbc.Getters;
import dev.cipolla.jdbc.NumberGetters;
import dev.cipolla.jdbc.TimeGetters;
import dev.cipolla.jdbc.TimeText;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The classes and text forms of ojdbc, where every number is a NUMBER without trailing zeros. A
 * TIMESTAMP comes as JDBC's own class, as under {@code oracle.jdbc.J2EE13Compliant}.
 */
final class OracleGetters extends Getters {
  /** The scale that ojdbc reports for a NUMBER whose point floats. */
  private static final int FLOATING = -127;

  private final H2Getters standard;

  OracleGetters(DriverOptions options) {
    super(options, new NumberGetters(options, false), new Times(options));
    standard = new H2Getters(options);
  }

  /** A value with a zone is an instant, whatever calendar is given. */
  private static final class Times extends TimeGetters {
    Times(DriverOptions options) {
      super(options);
    }

    @Override
    public @Nullable Timestamp timestamp(
        ResultColumn column, Object value, @Nullable Calendar calendar) throws SQLException {
      ZonedDateTime moment = zoned(value);
      return moment != null
          ? Timestamp.from(moment.toInstant())
          : super.timestamp(column, value, calendar);
    }

    @Override
    public @Nullable Date date(ResultColumn column, Object value, @Nullable Calendar calendar)
        throws SQLException {
      ZonedDateTime moment = zoned(value);
      return moment != null
          ? new Date(moment.toInstant().toEpochMilli())
          : super.date(column, value, calendar);
    }

    @Override
    public @Nullable Time time(ResultColumn column, Object value, @Nullable Calendar calendar)
        throws SQLException {
      ZonedDateTime moment = zoned(value);
      return moment != null
          ? new Time(moment.toInstant().toEpochMilli())
          : super.time(column, value, calendar);
    }
  }

  private static @Nullable ZonedDateTime zoned(Object value) {
    return value instanceof OracleValue own && own.standard() instanceof TemporalAccessor moment
        ? ZonedDateTime.from(moment)
        : null;
  }

  @Override
  public @Nullable Object as(Class<?> type, ResultColumn column, Object value) throws SQLException {
    if (!(value instanceof OracleValue own)) {
      return super.as(type, column, value);
    }
    ZonedDateTime moment = zoned(value);
    Stream<Object> times =
        moment == null
            ? Stream.of()
            : Stream.of(
                moment,
                moment.toOffsetDateTime(),
                moment.toInstant(),
                moment.toLocalDateTime(),
                moment.toLocalDate(),
                moment.toLocalTime(),
                moment.toOffsetDateTime().toOffsetTime());
    Optional<Object> form =
        Stream.concat(Stream.of(own.own(), own.standard()), times)
            .filter(type::isInstance)
            .findFirst();
    return form.isPresent() ? form.get() : super.as(type, column, value);
  }

  private static boolean isNumber(SqlType type) {
    return type.kind().isInteger() || type.kind() == Kind.DECIMAL;
  }

  @Override
  public ColumnType describe(SqlType type) {
    int length = (int) Math.min(type.length(), Integer.MAX_VALUE);
    if (isNumber(type)) {
      boolean declared = type.kind() == Kind.DECIMAL && type.scale() >= 0;
      int scale = declared || type.kind().isInteger() ? type.scale() : FLOATING;
      return new ColumnType(
          Types.NUMERIC, "NUMBER", BigDecimal.class, declared ? length : 0, scale, true, false);
    }
    return switch (type.kind()) {
      case DATE, DATETIME ->
          new ColumnType(
              Types.TIMESTAMP,
              OracleTypes.isTimestamp(type) ? "TIMESTAMP" : "DATE",
              Timestamp.class,
              0,
              type.scale(),
              true,
              false);
      case NULL, VARCHAR ->
          new ColumnType(Types.VARCHAR, "VARCHAR2", String.class, length, 0, true, true);
      case CHAR -> new ColumnType(Types.CHAR, "CHAR", String.class, length, 0, true, true);
      case TEXT -> new ColumnType(Types.CLOB, "CLOB", Clob.class, -1, 0, true, true);
      case VARBINARY ->
          new ColumnType(Types.VARBINARY, "RAW", byte[].class, length, 0, true, false);
      case BLOB -> new ColumnType(Types.BLOB, "BLOB", Blob.class, -1, 0, true, false);
      default -> standard.describe(type);
    };
  }

  @Override
  public @Nullable Object object(ResultColumn column, Object value) throws SQLException {
    if (value instanceof OracleValue own) {
      return own.own();
    } else if (isNumber(column.type())) {
      return numbers.toDecimal(column, value);
    }
    return column.type().kind() == Kind.DATE
        ? times.timestamp(column, value, null)
        : standard.object(column, value);
  }

  @Override
  public String string(ResultColumn column, Object value) throws SQLException {
    if (value instanceof byte[] bytes) {
      return HexFormat.of().withUpperCase().formatHex(bytes);
    }
    return value instanceof LocalDate day
        ? TimeText.shortest(day.atStartOfDay())
        : standard.string(column, value);
  }

  @Override
  public BigInteger bigInteger(ResultColumn column, Object value) throws SQLException {
    return standard.bigInteger(column, value);
  }
}
