package dev.cipolla.clients.connectorj;

import dev.cipolla.error.Errors;
import dev.cipolla.exec.Client;
import dev.cipolla.jdbc.DriverOptions;
import dev.cipolla.jdbc.Getters;
import dev.cipolla.jdbc.Habit;
import dev.cipolla.jdbc.WrappedDriver;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;

/** MySQL's Connector/J. */
public final class ConnectorJDriver implements WrappedDriver {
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

  private static final Set<Habit> HABITS =
      EnumSet.of(
          Habit.BYTE_OF_STRING,
          Habit.INLINES_BYTES_AS_HEX,
          Habit.BINDS_TRUTH_AS_BYTE,
          Habit.JOINS_BATCHES,
          Habit.NEGATIVE_IS_FALSE,
          Habit.ONE_KEY_FOR_UPSERT,
          Habit.REJECTS_WRITES_WHEN_READ_ONLY,
          Habit.RESETS_LEAVE_A_TRACE,
          Habit.SERIALIZES_OBJECTS,
          Habit.STRICT_CALENDARS);

  @Override
  public String namePrefix() {
    return "MySQL Connector";
  }

  @Override
  public DriverOptions options(Connection raw) throws SQLException {
    DatabaseMetaData meta = raw.getMetaData();
    try {
      // Connector/J is no dependency of ours, and JDBC has no call for these.
      Object connection = raw.unwrap(connectorClass(raw));
      Properties values = (Properties) call(connection, "getPropertySet", "exposeAsProperties");
      values.remove("password");
      // Connector/J switches this one off on a strict server, but its getters follow what it was.
      Object set = call(connection, "getPropertySet");
      Object truncation =
          set.getClass()
              .getMethod("getProperty", String.class)
              .invoke(set, DriverOptions.TRUNCATION);
      values.setProperty(DriverOptions.TRUNCATION, call(truncation, "getInitialValue").toString());
      Object server = call(connection, "getSession", "getServerSession");
      Set<Habit> habits = protocolHabits();
      habits.addAll(HABITS);
      if (meta.getDatabaseProductVersion().contains("MariaDB")) {
        // That server reads the form x'..', which this driver writes, as a string.
        habits.remove(Habit.INLINES_BYTES_AS_HEX);
      }
      if (!(Boolean) call(server, "isServerTruncatesFracSecs")) {
        habits.add(Habit.ROUNDS_FRACTIONS);
      }
      values.putIfAbsent("treatMysqlDatetimeAsTimestamp", "false");
      addDefaults(values);
      values.setProperty(
          DriverOptions.HAS_FRACTIONS,
          call(server, "getCapabilities", DriverOptions.HAS_FRACTIONS).toString());
      for (Map.Entry<String, String> fixed : FIXED.entrySet()) {
        if (!values
            .getProperty(fixed.getKey(), fixed.getValue())
            .equalsIgnoreCase(fixed.getValue())) {
          throw Errors.refusal("Connector/J's option " + fixed.getKey(), "Remove it from the URL.");
        }
      }
      return new DriverOptions(
          this,
          habits,
          values,
          TimeZone.getDefault(),
          (TimeZone) call(server, "getSessionTimeZone"));
    } catch (ReflectiveOperationException e) {
      SQLException failure =
          Errors.setup(
              "Cannot read the options of " + meta.getDriverVersion(),
              "Use Connector/J 8.0.23 or newer.");
      failure.initCause(e);
      throw failure;
    }
  }

  @Override
  public Getters getters(DriverOptions options, boolean binary) {
    return new MySqlGetters(options, binary);
  }

  @Override
  public Client client(Connection raw) throws SQLException {
    try {
      return new ConnectorJClient(raw.unwrap(connectorClass(raw)));
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("The class was found when the options were read", e);
    }
  }

  @Override
  public SQLException translate(SQLException error) {
    return TruncatedData.inPlaceOf(error);
  }

  /** The habits that MariaDB's driver shares. */
  public static Set<Habit> protocolHabits() {
    return EnumSet.of(
        Habit.ANONYMOUS_KEYS,
        Habit.ASCII_STREAMS_ARE_BYTES,
        Habit.CASELESS_PATTERNS,
        Habit.CHECKS_FLOAT_RANGE,
        Habit.CUTS_FRACTIONS,
        Habit.DEFAULT_CATALOG_IS_DEF,
        Habit.DEFINITELY_WRITABLE,
        Habit.DESCRIBES_DECLARED_COLUMNS,
        Habit.IGNORES_CALENDAR_ZONE,
        Habit.INLINES_PARAMETERS,
        Habit.KEYS_FROM_BATCHES,
        Habit.LISTS_VERSION_COLUMNS,
        Habit.MICROSECONDS,
        Habit.NO_ACTION_IS_RESTRICT,
        Habit.NO_INDEX_QUALIFIER,
        Habit.PREPARED_TAKES_SQL,
        Habit.REJECTS_NON_FINITE,
        Habit.REMARKS_ON_VIEWS,
        Habit.ROUNDS_TO_COLUMN_SCALE,
        Habit.STREAMS_ONLY_STRINGS,
        Habit.STRICT_NUMERALS,
        Habit.TRUTH_IS_NUMBER,
        Habit.WIDENS_FLOATS,
        Habit.XML_IN_MEMORY);
  }

  /** The defaults that MariaDB's driver shares. */
  public static void addDefaults(Properties values) {
    values.putIfAbsent("emptyStringsConvertToZero", "true");
    values.putIfAbsent("useColumnNamesInFindColumn", "false");
    values.putIfAbsent("useServerPrepStmts", "false");
    values.putIfAbsent("allowMultiQueries", "false");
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

  @Override
  public String withFastBatches(String url) {
    boolean applies =
        url.matches("jdbc:(cipolla:)?mysql:.*") && !url.contains("rewriteBatchedStatements");
    return applies ? url + (url.contains("?") ? "&" : "?") + "rewriteBatchedStatements=true" : url;
  }
}
