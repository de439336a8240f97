package dev.cipolla.oracle;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.Period;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import oracle.jdbc.OracleTypes;
import oracle.sql.INTERVALDS;
import oracle.sql.INTERVALYM;
import oracle.sql.NUMBER;
import oracle.sql.TIMESTAMPTZ;

/**
 * H2 under Oracle's name, with views for its dictionary and with ojdbc's own classes for values. So
 * the driver writes its real SQL, which is recorded. It shows nothing about how Oracle takes that.
 */
final class PretendedOracle implements AutoCloseable {
  private static final Pattern GUARDED =
      Pattern.compile("(?s)DECLARE absent .*?EXECUTE IMMEDIATE '(.*?)'; EXCEPTION.*");
  private static final Pattern PACKAGE =
      Pattern.compile("(?s)CREATE ((PACKAGE BODY|PACKAGE) (\\w+).*)");
  private static final Map<String, Integer> OWN_TYPES =
      Map.of(
          "TIMESTAMP WITH TIME ZONE",
          OracleTypes.TIMESTAMPTZ,
          "INTERVAL DAY TO SECOND",
          OracleTypes.INTERVALDS,
          "INTERVAL YEAR TO MONTH",
          OracleTypes.INTERVALYM);

  /**
   * The SQL that has been sent, and for each NULL that was bound the words "NULL as" and its type.
   */
  final List<String> sent = new CopyOnWriteArrayList<>();

  private final String database =
      "jdbc:h2:mem:" + UUID.randomUUID() + ";MODE=Oracle;NON_KEYWORDS=VALUE";
  private final Connection direct = DriverManager.getConnection(database);
  private final Relay relay = new Relay(this::call);

  PretendedOracle() throws SQLException {
    execute("RUNSCRIPT FROM 'classpath:/dev/cipolla/oracle/dictionary.sql'");
  }

  /** Runs H2's own SQL, where the dictionary is the current schema. */
  void execute(String sql) throws SQLException {
    try (Statement statement = direct.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The URL for the account of this name, which is created if need be. */
  String url(String account) throws SQLException {
    execute("CREATE SCHEMA IF NOT EXISTS " + account);
    return relay.url(database + ";SCHEMA=" + account + ";SCHEMA_SEARCH_PATH=DICT");
  }

  private Object call(Object target, Method method, Object[] arguments) throws Throwable {
    if (Relay.takesSql(method, arguments)) {
      sent.add((String) arguments[0]);
      arguments[0] = forH2((String) arguments[0]);
    } else if (method.getName().equals("setNull")) {
      sent.add("NULL as " + JDBCType.valueOf((int) arguments[1]));
    } else if (method.getName().equals("setObject")) {
      return bind(
          (PreparedStatement) target, (int) arguments[0], arguments[1], arguments.length > 2);
    } else if (target instanceof ResultSetMetaData columns
        && method.getName().equals("getColumnType")) {
      return OWN_TYPES.getOrDefault(
          columns.getColumnTypeName((int) arguments[0]), columns.getColumnType((int) arguments[0]));
    } else if (target instanceof ResultSet rows
        && method.getName().matches("getObject|getString")
        && arguments.length == 1
        && arguments[0] instanceof Integer column) {
      Object own = own(rows, column);
      if (own != null) {
        return method.getName().equals("getObject")
            ? own
            : own instanceof TIMESTAMPTZ ? rows.getString(column) : own.toString();
      }
    }
    try {
      return switch (method.getName()) {
        case "getDatabaseProductName" -> "Oracle";
        case "getDriverName" -> "Oracle JDBC driver";
        case "getDatabaseMajorVersion" -> 19;
        default -> Relay.pass(target, method, arguments);
      };
    } catch (SQLException e) {
      throw String.valueOf(e.getSQLState()).matches("42S0[234]")
          ? new SQLSyntaxErrorException(e.getMessage(), "42000", 942)
          : e;
    }
  }

  private static String forH2(String sql) {
    Matcher guarded = GUARDED.matcher(sql);
    Matcher unit = PACKAGE.matcher(sql);
    if (unit.matches()) {
      return "INSERT INTO all_source VALUES (CURRENT_SCHEMA, UPPER('%s'), '%s', 1, $$%s$$)"
          .formatted(unit.group(3), unit.group(2), unit.group(1));
    } else if (guarded.matches() && guarded.group(1).startsWith("DROP")) {
      return "DELETE FROM all_source WHERE owner = CURRENT_SCHEMA AND 'DROP ' || type || ' \"' || name || '\"' = '"
          + guarded.group(1)
          + "'";
    } else if (sql.contains("DBMS_LOCK")) {
      return "{? = CALL 0}";
    } else if (guarded.matches() && guarded.group(1).contains("MODIFY")) {
      return guarded.group(1);
    } else if (guarded.matches()
        || sql.matches(
            "(?s)(ALTER SESSION|LOCK TABLE|CREATE (OR REPLACE )?(SYNONYM|FUNCTION|PACKAGE|TRIGGER)).*")) {
      return "SET @skipped = 1";
    } else if (sql.contains(") UNION ALL SELECT * FROM (")) {
      // As parallel execution may, this mixes the rows of the parts.
      return "SELECT * FROM (" + sql + ") ORDER BY MOD(ROWNUM, 2), ROWNUM DESC";
    }
    return sql.replace("SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')", "CURRENT_SCHEMA");
  }

  private static Object own(ResultSet rows, int column) throws SQLException {
    int type = OWN_TYPES.getOrDefault(rows.getMetaData().getColumnTypeName(column), 0);
    if (type == 0 || rows.getObject(column) == null) {
      return null;
    }
    return type == OracleTypes.TIMESTAMPTZ
        ? TIMESTAMPTZ.of(rows.getObject(column, OffsetDateTime.class))
        : type == OracleTypes.INTERVALDS
            ? INTERVALDS.toIntervalds(rows.getObject(column, Duration.class))
            : INTERVALYM.toIntervalym(rows.getObject(column, Period.class));
  }

  /** Unless it is given a type, ojdbc makes a NUMBER of a double. */
  private static Object bind(PreparedStatement statement, int index, Object value, boolean typed)
      throws SQLException {
    statement.setObject(
        index,
        value instanceof TIMESTAMPTZ moment
            ? moment.toOffsetDateTime()
            : value instanceof INTERVALDS time
                ? time.getDuration()
                : value instanceof INTERVALYM months
                    ? months.getPeriod()
                    : value instanceof Double number && !typed
                        ? new NUMBER(number).bigDecimalValue()
                        : value);
    return null;
  }

  @Override
  public void close() throws SQLException {
    try (relay) {
      execute("SHUTDOWN");
    }
  }
}
