package dev.cipolla.jdbc;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Client;
import dev.cipolla.sql.Syntax;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The options of the wrapped driver that decide what an application sees. They are read from the
 * live connection, so it does not matter where they were set.
 */
final class DriverOptions {
  /** Options whose effect the driver cannot reproduce, with the one value that it accepts. */
  private static final Map<String, String> FIXED =
      Map.of(
          "maxRows",
          "-1",
          "treatUtilDateAsTimestamp",
          "true",
          "emulateLocators",
          "false",
          "blobsAreStrings",
          "false",
          "functionsNeverReturnBlobs",
          "false");

  private static final String TRUNCATION = "jdbcCompliantTruncation";
  private static final String HAS_FRACTIONS = "serverSupportsFracSecs";
  private static final String CUTS_FRACTIONS = "serverTruncatesFracSecs";

  private static final String ORACLE = "oracle database";
  private static final String OJDBC = "oracle driver";

  private final Properties values;

  /** True for Connector/J, and for MariaDB's driver. */
  final boolean mysql;

  final boolean connectorJ;

  /** Oracle, or H2 in its mode. */
  final boolean oracle;

  /** Oracle's own driver. */
  final boolean ojdbc;

  final boolean tinyIntIsBit;
  final boolean bitIsBoolean;
  final boolean yearIsDate;
  final boolean datetimeIsTimestamp;
  final boolean roundsFractions;
  final boolean checksRanges;
  final boolean emptyIsZero;
  final boolean padsChars;
  final boolean sendsFractions;

  /** Connector/J keeps the fractions in text even for a server that it believes has none. */
  final boolean writesFractions;

  final boolean sendsTimeFractions;
  final boolean oldAliases;
  final boolean findsColumnNames;
  final boolean scrollTolerant;
  final boolean serverPrepares;
  final boolean continuesBatches;
  final boolean multiQueries;
  final boolean rewritesBatches;

  /** The zone in which java.sql.Date and Time are read: the JVM's, or on H2 the session's. */
  final TimeZone localZone;

  /** The zone in which a date with a time is an instant. */
  final TimeZone instantZone;

  private DriverOptions(
      boolean mysql, Properties values, TimeZone localZone, @Nullable TimeZone connectionZone) {
    this.localZone = localZone;
    this.values = values;
    this.mysql = mysql;
    connectorJ = connectionZone != null;

    ojdbc = flag(OJDBC, false);
    oracle = flag(ORACLE, false);

    tinyIntIsBit = flag("tinyInt1isBit", true);
    bitIsBoolean = flag("transformedBitIsBoolean", false);
    yearIsDate = flag("yearIsDateType", true);
    datetimeIsTimestamp = flag("treatMysqlDatetimeAsTimestamp", !connectorJ);

    checksRanges = flag(TRUNCATION, true);
    roundsFractions = connectorJ && !flag(CUTS_FRACTIONS, false);
    emptyIsZero = flag("emptyStringsConvertToZero", mysql);
    padsChars = flag("padCharsWithSpace", false);
    writesFractions = flag("sendFractionalSeconds", true);
    sendsFractions = writesFractions && flag(HAS_FRACTIONS, true);
    sendsTimeFractions = sendsFractions && flag("sendFractionalSecondsForTime", true);
    oldAliases = flag("useOldAliasMetadataBehavior", ojdbc);
    findsColumnNames = flag("useColumnNamesInFindColumn", !mysql);
    scrollTolerant = flag("scrollTolerantForwardOnly", false);
    serverPrepares = flag("useServerPrepStmts", !mysql);
    continuesBatches = flag("continueBatchOnError", !ojdbc);
    rewritesBatches = connectorJ && flag("rewriteBatchedStatements", false);
    multiQueries = flag("allowMultiQueries", !mysql && !ojdbc);
    instantZone =
        connectionZone != null && flag("preserveInstants", true) ? connectionZone : localZone;
  }

  static DriverOptions of(Connection raw) throws SQLException {
    DatabaseMetaData meta = raw.getMetaData();
    if (!meta.getDriverName().startsWith("MySQL Connector")) {
      boolean mysql = meta.getDriverName().startsWith("MariaDB");
      TimeZone zone =
          meta.getDriverName().startsWith("H2")
              ? TimeZone.getTimeZone(Dialect.of(raw).zone(raw))
              : TimeZone.getDefault();
      return new DriverOptions(mysql, mysql ? inUrl(meta.getURL()) : traits(raw), zone, null);
    }
    try {
      // Connector/J is no dependency of ours, and JDBC has no call for these.
      Object connection = raw.unwrap(connectorClass(raw));
      Properties values = (Properties) call(connection, "getPropertySet", "exposeAsProperties");
      values.remove("password");
      // Connector/J switches this one off on a strict server, but its getters follow what it was.
      Object set = call(connection, "getPropertySet");
      Object truncation =
          set.getClass().getMethod("getProperty", String.class).invoke(set, TRUNCATION);
      values.setProperty(TRUNCATION, call(truncation, "getInitialValue").toString());
      Object server = call(connection, "getSession", "getServerSession");
      values.setProperty(CUTS_FRACTIONS, call(server, "isServerTruncatesFracSecs").toString());
      values.setProperty(HAS_FRACTIONS, call(server, "getCapabilities", HAS_FRACTIONS).toString());
      for (Map.Entry<String, String> fixed : FIXED.entrySet()) {
        if (!values
            .getProperty(fixed.getKey(), fixed.getValue())
            .equalsIgnoreCase(fixed.getValue())) {
          throw Errors.refusal("Connector/J's option " + fixed.getKey(), "Remove it from the URL.");
        }
      }
      return new DriverOptions(
          true, values, TimeZone.getDefault(), (TimeZone) call(server, "getSessionTimeZone"));
    } catch (ReflectiveOperationException e) {
      SQLException failure =
          Errors.setup(
              "Cannot read the options of " + meta.getDriverVersion(),
              "Use Connector/J 8.0.23 or newer.");
      failure.initCause(e);
      throw failure;
    }
  }

  boolean flag(String name, boolean otherwise) {
    String value = values.getProperty(name);
    return value == null
        ? otherwise
        : value.equalsIgnoreCase("true") || value.equalsIgnoreCase("yes");
  }

  /** EXCEPTION, CONVERT_TO_NULL or ROUND. */
  String zeroDates() {
    return mysql && !connectorJ
        ? "CONVERT_TO_NULL"
        : values.getProperty("zeroDateTimeBehavior", "EXCEPTION").toUpperCase(Locale.ROOT);
  }

  private static Class<?> connectorClass(Connection raw) throws ClassNotFoundException {
    String name = "com.mysql.cj.jdbc.JdbcConnection";
    try {
      return Class.forName(name, false, raw.getClass().getClassLoader());
    } catch (ClassNotFoundException hiddenByPool) {
      return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
    }
  }

  private static Object call(Object start, String... getters) throws ReflectiveOperationException {
    Object current = start;
    for (String getter : getters) {
      current = current.getClass().getMethod(getter).invoke(current);
    }
    return current;
  }

  private static Properties traits(Connection raw) throws SQLException {
    Properties values = new Properties();
    values.setProperty(
        ORACLE, Boolean.toString(Dialect.of(raw).syntax().flavor() == Syntax.Flavor.ORACLE));
    values.setProperty(
        OJDBC, Boolean.toString(raw.getMetaData().getDriverName().startsWith("Oracle")));
    return values;
  }

  private static Properties inUrl(String url) {
    Properties values = new Properties();
    for (Matcher option = Pattern.compile("[?&](\\w+)=(true|false)\\b").matcher(url);
        option.find(); ) {
      values.setProperty(option.group(1), option.group(2));
    }
    return values;
  }

  Client client(Connection raw) throws SQLException {
    try {
      return connectorJ
          ? new ConnectorJClient(raw.unwrap(connectorClass(raw)))
          : mysql ? new MariaDbClient(raw) : Client.STANDARD;
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("The class was found when the options were read", e);
    }
  }
}
