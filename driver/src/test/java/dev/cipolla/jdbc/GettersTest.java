package dev.cipolla.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.testkit.OnMariaDb;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.h2.util.DateTimeUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every getter on every type, against the wrapped driver on a plain table. */
@Tag(OnMariaDb.CONNECTOR_J)
class GettersTest {
  private static final String MYSQL_COLUMNS =
      """
      tinyint(1): 2; 0; -1; -2
      tinyint: -128; 0
      tinyint unsigned: 200
      smallint: -32768
      smallint unsigned: 65535
      mediumint: 1999
      mediumint unsigned: 16777215
      int: -5; 2147483647
      int unsigned: 0; 4294967295
      bigint: 5000000000; -9223372036854775808
      bigint unsigned: 18446744073709551615; 7
      decimal(30,10): 0; 127.5; -1; 0.0000001; 99999999999999999999
      decimal(8,0) unsigned: 127
      float: 1.1; 1234567.8; -1e-20; 3e38
      float(7,3): 0.1
      double: 1e20; 100; -0.75; 1e300; 2147483647.5
      double(9,2): 1.01
      bit(1): 1; 0
      bit(8): 200
      bit(12): 2049
      bit(64): 18446744073709551615; 4294967295
      year: 2020; 0
      date: '2020-02-03'; '1000-01-01'; '9999-12-31'
      time(3): '01:02:03.400'; '00:00:00'; '838:59:59'
      time: '23:59:59'
      datetime(6): '2020-02-03 04:05:06.070000'; '2021-03-28 02:30:00'; '2021-10-31 02:30:00'
      datetime: '1500-02-03 04:05:06'; '1969-12-31 23:59:59'
      timestamp(3): '2020-02-03 04:05:06.5'
      char(5): ''; 'y'; 'N'
      varchar(30): '12.7'; 'true'; ' 12'; '-3'; '1e2'; 'é'; '300'; '99999999999999999999'
      varchar(40): '2020-02-03'; '04:05:06'; '2020-02-03 04:05:06.5'; '0000-00-00 00:00:00'; 'file:/a'
      varchar(9) collate utf8mb4_bin: 'F'
      tinytext: 'a'
      text: '😀'
      mediumtext character set latin1: 'é'
      enum('a','bb'): 'a'
      binary(2): '12'
      binary(16): x'000102030405060708090a0b0c0d0e7f'
      char(36): '00010203-0405-0607-0809-0a0b0c0d0e0f'
      varbinary(9): x'0041'
      tinyblob: '1'
      blob: '5'; ''
      """;

  private static final String H2_COLUMNS =
      """
      boolean: true; false
      tinyint: -128
      smallint: 300
      int: -5
      bigint: 5000000000
      numeric(20,10): 0; 126.5; 0.0000001
      real: 1.1
      double precision: 1e10; -2.5
      date: date '2020-02-03'
      time(3): time '01:02:03.400'
      timestamp: timestamp '2020-02-03 04:05:06.07'
      char(5): 'ab'
      varchar(30): 'é'
      clob: 'text'
      varbinary(9): x'41'
      blob: x'42'
      """;

  private static final List<Class<?>> CLASSES =
      List.of(
          String.class,
          Boolean.class,
          int.class,
          Short.class,
          Byte.class,
          Long.class,
          Float.class,
          Double.class,
          BigDecimal.class,
          BigInteger.class,
          byte[].class,
          Date.class,
          Time.class,
          Timestamp.class,
          java.util.Date.class,
          Calendar.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          OffsetDateTime.class,
          OffsetTime.class,
          ZonedDateTime.class,
          Duration.class,
          UUID.class);

  private static final TimeZone JVM_ZONE = TimeZone.getDefault();
  private static Twins mysql;

  @BeforeAll
  static void create() throws Exception {
    useZone(TimeZone.getTimeZone("Europe/Berlin"));
    mysql = fill(new Twins(true, "t"), MYSQL_COLUMNS);
  }

  @AfterAll
  static void drop() throws Exception {
    useZone(JVM_ZONE);
    mysql.close();
  }

  /** H2 remembers the first zone that it sees, and would keep it for later tests. */
  private static void useZone(TimeZone zone) {
    TimeZone.setDefault(zone);
    DateTimeUtils.resetCalendar();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "&useServerPrepStmts=true",
        "&connectionTimeZone=America/New_York&zeroDateTimeBehavior=CONVERT_TO_NULL&transformedBitIsBoolean=true",
        "&connectionTimeZone=Asia/Tokyo&preserveInstants=false&zeroDateTimeBehavior=ROUND&padCharsWithSpace=true",
        "&tinyInt1isBit=false&yearIsDateType=false&treatMysqlDatetimeAsTimestamp=true&emptyStringsConvertToZero=false",
        "&jdbcCompliantTruncation=false&useOldAliasMetadataBehavior=true"
      })
  void gettersConvertAsConnectorJ(String options) throws Exception {
    boolean binary = options.contains("useServerPrepStmts");
    mysql.compare(
        options,
        (connection, seen) ->
            eachCell(
                connection,
                MYSQL_COLUMNS,
                seen,
                (rows, column, name) -> {
                  Object cell = rows.getString(column);
                  String className = rows.getMetaData().getColumnClassName(column);
                  // Under the binary protocol, Connector/J gives numbers and dates as the bytes on
                  // the wire.
                  boolean wire =
                      binary
                          && cell != null
                          && !className.equals("java.lang.String")
                          && !className.equals("[B");
                  // Its getN... methods fail on all but Unicode text, where ours answer.
                  boolean unicode =
                      className.equals("java.lang.String") && !name.contains("latin1");
                  for (Method getter : getters()) {
                    if (!(wire && getter.getName().matches("get(Bytes|Blob)"))
                        && (unicode || !getter.getName().startsWith("getN"))) {
                      seen.note(name + getter.getName(), () -> getter.invoke(rows, column));
                    }
                  }
                  // Connector/J 9.6 takes a binary UUID from the start of the row instead of the
                  // cell.
                  for (Class<?> type : CLASSES) {
                    if (!(wire && type == byte[].class)
                        && cell != null
                        && (type != UUID.class || name.startsWith("char(36)"))) {
                      seen.note(name + type.getName(), () -> rows.getObject(column, type));
                    }
                  }
                  Calendar calendar =
                      Calendar.getInstance(TimeZone.getTimeZone("Pacific/Auckland"), Locale.ROOT);
                  seen.note(name + "getDate in a calendar", () -> rows.getDate(column, calendar));
                  seen.note(name + "getTime in a calendar", () -> rows.getTime(column, calendar));
                  seen.note(
                      name + "getTimestamp in a calendar",
                      () -> rows.getTimestamp(column, calendar));
                }));
  }

  @Test
  void commonGettersConvertAsH2() throws Exception {
    try (Twins h2 = fill(new Twins(false, "t"), H2_COLUMNS)) {
      h2.compare(
          "",
          (connection, seen) ->
              eachCell(
                  connection,
                  H2_COLUMNS,
                  seen,
                  (rows, column, name) -> {
                    seen.note(name + "getObject", () -> rows.getObject(column));
                    seen.note(name + "getString", () -> rows.getString(column));
                    Object value = rows.getObject(column);
                    if (value instanceof Number || value instanceof Boolean) {
                      for (Class<?> type :
                          List.of(
                              Boolean.class,
                              Integer.class,
                              Long.class,
                              Double.class,
                              BigInteger.class)) {
                        seen.note(name + type, () -> rows.getObject(column, type));
                      }
                    } else if (value instanceof java.util.Date) {
                      seen.note(
                          name + "local",
                          () ->
                              value instanceof Time
                                  ? rows.getObject(column, LocalTime.class)
                                  : rows.getObject(column, LocalDateTime.class));
                    }
                  }));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&useServerPrepStmts=true"})
  void commonGettersConvertAsMariaDbsDriver(String options) throws Exception {
    mysql.compare(
        "mariadb",
        options,
        (connection, seen) ->
            eachCell(
                connection,
                MYSQL_COLUMNS,
                seen,
                (rows, column, name) -> {
                  // It misreads the year 0000, and a time that the clocks skipped.
                  if (!name.equals("year 0 ") && !name.contains("2021-03-28")) {
                    seen.note(name + "getObject", () -> rows.getObject(column));
                    seen.note(name + "getString", () -> rows.getString(column));
                    seen.note(
                        name + "type",
                        () ->
                            rows.getMetaData().getColumnType(column)
                                + rows.getMetaData().getColumnTypeName(column));
                  }
                }));
  }

  @Test
  void readsABinaryUuid() throws Exception {
    try (Connection connection = mysql.encrypted("")) {
      ResultSet rows = connection.createStatement().executeQuery("SELECT * FROM t WHERE id = 1");
      rows.next();
      int column = MYSQL_COLUMNS.lines().map(GettersTest::type).toList().indexOf("binary(16)") + 1;
      assertThat(rows.getObject(column, UUID.class))
          .hasToString("00010203-0405-0607-0809-0a0b0c0d0e7f");
    }
  }

  @Test
  void noErrorShowsTheValue() throws Exception {
    try (Connection connection = mysql.encrypted("")) {
      ResultSet rows =
          connection
              .createStatement()
              .executeQuery(
                  "SELECT CONCAT('secret', c9) a, c9 + 726731731731 b FROM t WHERE id = 1");
      assertThat(rows.next()).isTrue();
      List<String> errors = new ArrayList<>();
      for (int column = 1; column <= 2; column++) {
        for (Class<?> type : CLASSES) {
          try {
            rows.getObject(column, type);
          } catch (SQLException e) {
            errors.add(e + " " + e.getCause());
          }
        }
      }
      assertThat(errors)
          .hasSizeGreaterThan(20)
          .noneMatch(error -> error.contains("secret") || error.contains("731731"));
    }
  }

  private interface Visit {
    void cell(ResultSet rows, int column, String name) throws Exception;
  }

  /** Visits each value, and each column's first NULL; and notes the columns' metadata. */
  private static void eachCell(Connection connection, String columns, Transcript seen, Visit visit)
      throws Exception {
    List<String> lines = columns.lines().toList();
    ResultSet rows = connection.prepareStatement("SELECT x.* FROM t x ORDER BY id").executeQuery();
    ResultSetMetaData meta = rows.getMetaData();
    for (int i = 0; i < lines.size(); i++) {
      int column = i + 1;
      for (Method property : ResultSetMetaData.class.getDeclaredMethods()) {
        if (property.getParameterCount() == 1
            && !connection.getMetaData().getDriverName().startsWith("MariaDB")) {
          seen.note(
              type(lines.get(i)) + " " + property.getName(), () -> property.invoke(meta, column));
        }
      }
    }
    for (int row = 0; rows.next(); row++) {
      for (int i = 0; i < lines.size(); i++) {
        if (row <= values(lines.get(i)).size()) {
          visit.cell(rows, i + 1, type(lines.get(i)) + " " + value(lines.get(i), row) + " ");
        }
      }
    }
  }

  private static List<Method> getters() {
    return Arrays.stream(ResultSet.class.getMethods())
        .filter(method -> method.getName().matches("get(?!Array|Ref|RowId|SQLXML).*"))
        .filter(method -> Arrays.equals(method.getParameterTypes(), new Class<?>[] {int.class}))
        .toList();
  }

  private static Twins fill(Twins twins, String columns) throws Exception {
    List<String> lines = columns.lines().toList();
    twins.execute(
        IntStream.range(0, lines.size())
            .mapToObj(i -> "c" + i + " " + type(lines.get(i)))
            .collect(Collectors.joining(", ", "CREATE TABLE t (", ", id INT PRIMARY KEY)")));
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < 9; i++) {
      int row = i;
      rows.add(
          lines.stream()
              .map(line -> value(line, row))
              .collect(Collectors.joining(", ", "(", ", " + (row + 1) + ")")));
    }
    return twins.execute("INSERT INTO t VALUES " + String.join(", ", rows));
  }

  private static String type(String line) {
    return line.split(": ")[0];
  }

  private static List<String> values(String line) {
    return List.of(line.split(": ")[1].split("; "));
  }

  private static String value(String line, int row) {
    return row < values(line).size() ? values(line).get(row) : "NULL";
  }
}
