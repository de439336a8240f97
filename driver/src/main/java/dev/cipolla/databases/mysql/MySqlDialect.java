package dev.cipolla.databases.mysql;

import dev.cipolla.databases.mysql.eval.MySqlSemantics;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.JdbcValues;
import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.dialect.SchemaDialect;
import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Semantics;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * MySQL 8 and later, and MariaDB 10.6 and later.
 *
 * @param mariaDbConnector true under MariaDB's JDBC driver, and false under Connector/J
 */
record MySqlDialect(
    Syntax syntax,
    boolean foldsTableNames,
    boolean mariaDbConnector,
    SchemaDialect schemas,
    QueryDialect queries)
    implements Dialect {
  private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)");
  private static final Pattern DUPLICATE_CELL =
      Pattern.compile("(?s)Duplicate entry '.*\\\\x\\p{XDigit}{2}.*' for key");
  private static final Set<Integer> STALE = Set.of(1054, 1146, 1364, 1136, 1305);
  private static final int TABLE_DEFINITION_CHANGED = 1412;

  /** MariaDB's driver holds this many rows at a time, and asks the server for none of them. */
  private static final int ROWS_READ_AHEAD = 4;

  static Dialect of(Connection raw) throws SQLException {
    List<String> server =
        Sql.rows(raw, "SELECT VERSION(), @@lower_case_table_names LIMIT 1").get(0);
    Matcher parts = VERSION.matcher(server.get(0));
    int version =
        parts.find()
            ? Integer.parseInt(parts.group(1)) * 10_000
                + Integer.parseInt(parts.group(2)) * 100
                + Integer.parseInt(parts.group(3))
            : 0;
    boolean mariaDb = server.get(0).contains("MariaDB");
    if (version < (mariaDb ? 100_600 : 80_000)) {
      throw Errors.refusal(
          "the server version " + server.get(0),
          "It works with MySQL 8.0, MariaDB 10.6 and later.");
    }
    return new MySqlDialect(
        new Syntax(
            mariaDb ? new MariaDbLanguage() : new MySqlLanguage(), version, false, true, false),
        !server.get(1).equals("0"),
        raw.getMetaData().getDriverName().startsWith("MariaDB"),
        mariaDb ? new MariaDbSchemas() : new MySqlSchemas(),
        mariaDb ? new MariaDbQueries() : new MySqlQueries());
  }

  @Override
  public String quote(String identifier) {
    return "`" + identifier.replace("`", "``") + "`";
  }

  @Override
  public String foldTableName(String name) {
    return foldsTableNames ? name.toLowerCase(Locale.ROOT) : name;
  }

  @Override
  public Environment environment(Connection raw) throws SQLException {
    return MySqlSettings.read(raw, syntax);
  }

  @Override
  public ZoneId zone(Connection raw) throws SQLException {
    return MySqlZones.of(raw);
  }

  @Override
  public Semantics semantics(Environment environment, Collations collations) throws SQLException {
    if (environment.modes().contains("HIGH_NOT_PRECEDENCE")) {
      throw Errors.refusal(
          "statements on protected tables under the sql_mode HIGH_NOT_PRECEDENCE",
          "Remove it from sql_mode.");
    }
    return new MySqlSemantics(environment, collations);
  }

  @Override
  public boolean isStrict(Environment environment) {
    return environment.modes().contains("STRICT_TRANS_TABLES")
        || environment.modes().contains("STRICT_ALL_TABLES");
  }

  @Override
  public boolean adds(Connection raw) throws SQLException {
    return MySqlFunctions.areInstalled(raw);
  }

  @Override
  public void installFunctions(Connection raw, boolean install) throws SQLException {
    MySqlFunctions.install(raw, install);
  }

  @Override
  public @Nullable Object read(ResultSet rows, int column, SqlType type) throws SQLException {
    Kind kind = type.kind();
    if (kind == Kind.TIME) {
      String text = rows.getString(column);
      return text == null ? null : duration(text);
    }
    if (!kind.hasDate()) {
      return JdbcValues.read(rows, column, type);
    }
    return moment(rows, column, type);
  }

  /** An invalid date, such as the 30th of February, has no Java value and passes as its text. */
  private static @Nullable Object moment(ResultSet rows, int column, SqlType type)
      throws SQLException {
    Object value;
    try {
      value = JdbcValues.read(rows, column, type);
    } catch (SQLException | java.time.DateTimeException partial) {
      String text = rows.getString(column);
      PartialDate date = text == null ? null : PartialDate.parse(text);
      return date != null ? date : text;
    }
    // By its options, the wrapped driver may give NULL or the year 1 instead of an error.
    if (value == null || ((Temporal) value).get(ChronoField.YEAR) <= 1) {
      String text = rows.getString(column);
      return text != null && text.startsWith("0000-00-00") ? PartialDate.parse(text) : value;
    }
    return value;
  }

  private static Duration duration(String text) {
    String[] parts = text.replace("-", "").split(":", -1);
    Duration length = Duration.parse("PT" + parts[0] + "H" + parts[1] + "M" + parts[2] + "S");
    return text.startsWith("-") ? length.negated() : length;
  }

  @Override
  public SqlType typeOf(ResultSetMetaData columns, int column) throws SQLException {
    String name = columns.getColumnTypeName(column);
    int precision = columns.getPrecision(column);
    Kind kind =
        switch (name.replace(" UNSIGNED", "")) {
          case "INTEGER" -> Kind.INT;
          case "TINYTEXT", "MEDIUMTEXT", "LONGTEXT" -> Kind.TEXT;
          case "TINYBLOB", "MEDIUMBLOB", "LONGBLOB" -> Kind.BLOB;
          case "BIT", "BOOLEAN" -> Kind.OPAQUE;
          default ->
              Stream.of(Kind.values())
                  .filter(known -> name.split(" ", 2)[0].equals(known.name()))
                  .findFirst()
                  .orElse(Kind.OPAQUE);
        };
    int scale =
        switch (kind) {
          case DECIMAL -> columns.getScale(column);
          case FLOAT, DOUBLE ->
              columns.getScale(column) > 30 || columns.getScale(column) == 0
                  ? -1
                  : columns.getScale(column);
          case TIME -> Math.max(0, Math.min(6, precision - "-838:59:59.".length()));
          case DATETIME, TIMESTAMP ->
              Math.max(0, Math.min(6, precision - "2000-01-01 00:00:00.".length()));
          default -> 0;
        };
    return new SqlType(
        kind,
        kind.isInteger() ? 0 : precision,
        scale,
        name.endsWith(" UNSIGNED"),
        kind.isText() ? "utf8mb4_bin" : null,
        2,
        List.of());
  }

  @Override
  public void bind(PreparedStatement statement, int index, @Nullable Object value)
      throws SQLException {
    if (value instanceof Duration time) {
      statement.setString(
          index, Text.of(time, SqlType.of(Kind.TIME, 0, time.getNano() == 0 ? 0 : 6)));
    } else if (value instanceof LocalDateTime moment && MySqlFamily.isMariaDb(syntax)) {
      // MariaDB 10 calls itself 5.5.5, so Connector/J would drop the fraction.
      statement.setString(index, Text.dateTime(moment, moment.getNano() == 0 ? 0 : 6));
    } else {
      JdbcValues.bind(statement, index, value);
    }
  }

  @Override
  public int streamingFetchSize() {
    return mariaDbConnector ? ROWS_READ_AHEAD : Integer.MIN_VALUE;
  }

  @Override
  public SessionDialect sessions() {
    return new MySqlSessions(!MySqlFamily.isMariaDb(syntax));
  }

  @Override
  public void restoreLastInsertId(Connection raw, BigInteger key) throws SQLException {
    Sql.execute(raw, "DO LAST_INSERT_ID(" + key + ")");
  }

  @Override
  public boolean mayBeStale(SQLException error) {
    return STALE.contains(error.getErrorCode());
  }

  @Override
  public SQLException translate(SQLException fault) {
    SQLException coded = MySqlFamily.isMariaDb(syntax) ? MariaDbErrors.ofServer(fault) : fault;
    SQLException error = mariaDbConnector ? MariaDbErrors.ofConnector(coded) : coded;
    if (MissingGrants.isAboutStorage(error)) {
      return MissingGrants.explain(error);
    }
    Matcher ciphertext = DUPLICATE_CELL.matcher(String.valueOf(error.getMessage()));
    if (Fault.DUPLICATE_KEY.is(error) && ciphertext.find()) {
      return Fault.DUPLICATE_KEY.error(ciphertext.replaceFirst("Duplicate entry '?' for key"));
    }
    return error.getErrorCode() == TABLE_DEFINITION_CHANGED
        ? Errors.retry("A table's storage has changed since this transaction began")
        : error;
  }

  @Override
  public boolean translatesRowErrors() {
    return false;
  }

  @Override
  public boolean typesParametersByPlace() {
    return true;
  }
}
