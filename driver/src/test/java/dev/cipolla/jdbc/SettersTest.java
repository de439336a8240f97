package dev.cipolla.jdbc;

import dev.cipolla.testkit.OnMariaDb;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every setter into every kind of column, against the wrapped driver on a plain table. */
@Tag(OnMariaDb.CONNECTOR_J)
class SettersTest {
  private static final List<String> COLUMNS =
      List.of(
          "bigint",
          "decimal(30,12)",
          "double",
          "date",
          "time(6)",
          "datetime(6)",
          "varchar(200)",
          "blob");
  private static final LocalDateTime MOMENT = LocalDateTime.of(2020, 2, 3, 23, 5, 6, 123_456_789);
  private static final Calendar AUCKLAND =
      Calendar.getInstance(TimeZone.getTimeZone("Pacific/Auckland"), Locale.ROOT);
  private static final TimeZone JVM_ZONE = TimeZone.getDefault();
  private static Twins twins;

  private interface Setter {
    void set(PreparedStatement statement) throws Exception;
  }

  @BeforeAll
  static void create() throws Exception {
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
    twins = new Twins(true, "t");
    twins.execute(
        IntStream.range(0, COLUMNS.size())
            .mapToObj(i -> "c" + i + " " + COLUMNS.get(i))
            .collect(Collectors.joining(", ", "CREATE TABLE t (id INT PRIMARY KEY, ", ")")));
  }

  @AfterAll
  static void drop() throws Exception {
    TimeZone.setDefault(JVM_ZONE);
    twins.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "&useServerPrepStmts=true",
        "&connectionTimeZone=America/New_York&sendFractionalSecondsForTime=false",
        "&connectionTimeZone=Asia/Tokyo&preserveInstants=false&sendFractionalSeconds=false"
      })
  void settersStoreWhatConnectorJStores(String options) throws Exception {
    twins.compare(
        options,
        (connection, seen) -> {
          connection.setAutoCommit(false);
          int id = 0;
          for (Map.Entry<String, Setter> setter : setters().entrySet()) {
            for (int i = 0; i < COLUMNS.size(); i++) {
              String insert = "INSERT INTO t (c" + i + ", id) VALUES (?, " + ++id + ")";
              String select = "SELECT c" + i + " FROM t WHERE id = " + id;
              if (isCompared(setter.getKey(), i, options)) {
                seen.note(
                    setter.getKey() + " into " + COLUMNS.get(i),
                    () -> store(connection, insert, setter.getValue(), select));
              }
            }
          }
          connection.rollback();
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&useServerPrepStmts=true"})
  void targetTypesConvertAsInConnectorJ(String options) throws Exception {
    Map<JDBCType, Integer> targets =
        new TreeMap<>(
            Map.of(
                JDBCType.BOOLEAN,
                0,
                JDBCType.BIT,
                0,
                JDBCType.INTEGER,
                0,
                JDBCType.BIGINT,
                0,
                JDBCType.DECIMAL,
                1,
                JDBCType.DOUBLE,
                2,
                JDBCType.DATE,
                3,
                JDBCType.TIME,
                4,
                JDBCType.TIMESTAMP,
                5,
                JDBCType.VARCHAR,
                6));
    twins.compare(
        options + "&connectionTimeZone=America/New_York",
        (connection, seen) -> {
          connection.setAutoCommit(false);
          int id = 0;
          for (Object value : objects()) {
            for (Map.Entry<JDBCType, Integer> target : targets.entrySet()) {
              String insert =
                  "INSERT INTO t (c" + target.getValue() + ", id) VALUES (?, " + ++id + ")";
              String select = "SELECT c" + target.getValue() + " FROM t WHERE id = " + id;
              if (fits(value, target.getKey())) {
                seen.note(
                    Transcript.show(value) + " as " + target.getKey(),
                    () ->
                        store(
                            connection,
                            insert,
                            on -> on.setObject(1, value, target.getKey()),
                            select));
              }
            }
          }
          connection.rollback();
        });
  }

  /**
   * Leaves out what depends on the server's own conversion of a parameter: a stream that it puts
   * into a date or a prepared number.
   */
  private static boolean isCompared(String setter, int column, String options) {
    boolean text = column >= COLUMNS.indexOf("varchar(200)");
    if (setter.matches("(?s).*(Stream|Bytes|lob|UUID|Character).*")) {
      return text
          || (!options.contains("useServerPrepStmts")
              && !COLUMNS.get(column).matches("(date|time|year).*"));
    }
    String type = COLUMNS.get(column);
    // The driver refuses to read a time as a date, and a huge number as a time.
    return !(type.startsWith("date")
        ? setter.matches("(setTime in .*|.*(Local|Offset|sql.)Time|.*Duration)")
        : type.startsWith("time") && setter.matches("-.*|1.0E20.*|setByte|setLong"));
  }

  /** True if the target type can hold the value. */
  private static boolean fits(Object value, JDBCType target) {
    return switch (target) {
      case BOOLEAN -> value instanceof Boolean || value instanceof Integer;
      case BIT -> value instanceof Boolean;
      case INTEGER, BIGINT, DECIMAL, DOUBLE ->
          value.equals("12") || (value instanceof Number number && number.doubleValue() < 1e10);
      case VARCHAR -> !value.equals(1e20);
      case TIME -> !(value instanceof String) || value.equals("04:05:06");
      default -> true;
    };
  }

  private static Object store(Connection connection, String insert, Setter setter, String select)
      throws Exception {
    try (PreparedStatement statement = connection.prepareStatement(insert);
        Statement query = connection.createStatement()) {
      setter.set(statement);
      statement.executeUpdate();
      ResultSet rows = query.executeQuery(select);
      rows.next();
      return rows.getMetaData().getColumnTypeName(1).equals("BLOB")
          ? rows.getBytes(1)
          : rows.getString(1);
    }
  }

  private static List<Object> objects() {
    ZonedDateTime zoned = MOMENT.atZone(ZoneId.of("Asia/Kolkata"));
    return List.of(
        true,
        (byte) 7,
        (short) -300,
        12,
        5_000_000_000L,
        1.1f,
        2.5,
        1e20,
        new BigDecimal("1.50"),
        new BigDecimal("1E+3"),
        BigInteger.TEN,
        "12",
        "2020-02-03",
        "04:05:06",
        "2020-02-03 04:05:06.5",
        "it's é\\",
        Date.valueOf(MOMENT.toLocalDate()),
        new Time(3_723_400),
        Timestamp.valueOf(MOMENT),
        new java.util.Date(Timestamp.valueOf(MOMENT).getTime()),
        MOMENT,
        MOMENT.withNano(0),
        MOMENT.toLocalDate(),
        MOMENT.toLocalTime(),
        zoned,
        zoned.toOffsetDateTime(),
        zoned.toOffsetDateTime().toOffsetTime(),
        zoned.toInstant(),
        GregorianCalendar.from(zoned),
        Duration.ofSeconds(100_000));
  }

  private static Map<String, Setter> setters() throws Exception {
    byte[] ascii = "12345".getBytes(StandardCharsets.US_ASCII);
    Map<String, Setter> all = new LinkedHashMap<>();
    for (Object value : objects()) {
      all.put(Transcript.show(value), on -> on.setObject(1, value));
    }
    all.put("UUID", on -> on.setObject(1, new UUID(1, 2)));
    all.put("Character", on -> on.setObject(1, '1'));
    all.put("scale", on -> on.setObject(1, new BigDecimal("1.255"), Types.DECIMAL, 2));
    all.put("setNull", on -> on.setNull(1, Types.DATE));
    all.put("setString null", on -> on.setString(1, null));
    all.put("setBoolean", on -> on.setBoolean(1, false));
    all.put("setByte", on -> on.setByte(1, (byte) -1));
    all.put("setShort", on -> on.setShort(1, (short) 2));
    all.put("setInt", on -> on.setInt(1, 3));
    all.put("setLong", on -> on.setLong(1, Long.MIN_VALUE));
    all.put("setFloat", on -> on.setFloat(1, 0.1f));
    all.put("setDouble", on -> on.setDouble(1, 1e-5));
    all.put("setDouble NaN", on -> on.setDouble(1, Double.NaN));
    all.put("setBigDecimal", on -> on.setBigDecimal(1, new BigDecimal("-0.000000001")));
    all.put("setNString", on -> on.setNString(1, "ñ"));
    all.put("setURL", on -> on.setURL(1, new URL("file:/a")));
    all.put("setDate", on -> on.setDate(1, Date.valueOf("1200-01-02")));
    all.put("setDate in a calendar", on -> on.setDate(1, new Date(86_000_000), AUCKLAND));
    all.put("setTime in a calendar", on -> on.setTime(1, new Time(3_723_000), AUCKLAND));
    all.put(
        "setTimestamp in a calendar",
        on -> on.setTimestamp(1, Timestamp.valueOf(MOMENT), AUCKLAND));
    all.put("setTimestamp null", on -> on.setTimestamp(1, null, AUCKLAND));
    all.put("setBytes", on -> on.setBytes(1, ascii));
    all.put("setBinaryStream", on -> on.setBinaryStream(1, new ByteArrayInputStream(ascii), 3));
    all.put("setAsciiStream", on -> on.setAsciiStream(1, new ByteArrayInputStream(ascii)));
    all.put("setCharacterStream", on -> on.setCharacterStream(1, new StringReader("12345"), 2L));
    all.put("setNCharacterStream", on -> on.setNCharacterStream(1, new StringReader("ñ")));
    all.put("setBlob", on -> on.setBlob(1, new MemoryBlob(ascii)));
    all.put("setClob", on -> on.setClob(1, new MemoryClob("é")));
    all.put("setClob from a reader", on -> on.setClob(1, new StringReader("7")));
    all.put("no value", PreparedStatement::clearParameters);
    all.put("no such index", on -> on.setInt(2, 1));
    return all;
  }
}
