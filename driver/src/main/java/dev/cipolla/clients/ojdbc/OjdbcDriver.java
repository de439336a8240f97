package dev.cipolla.clients.ojdbc;

import dev.cipolla.databases.oracle.OracleLanguage;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.jdbc.DriverOptions;
import dev.cipolla.jdbc.Getters;
import dev.cipolla.jdbc.Habit;
import dev.cipolla.jdbc.WrappedDriver;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;

/** Oracle's JDBC driver. */
public final class OjdbcDriver implements WrappedDriver {

  @Override
  public String namePrefix() {
    return "Oracle";
  }

  @Override
  public DriverOptions options(Connection raw) throws SQLException {
    Properties values = new Properties();
    values.setProperty("useOldAliasMetadataBehavior", "true");
    values.setProperty("continueBatchOnError", "false");
    values.setProperty("allowMultiQueries", "false");
    Set<Habit> habits = serverHabits(raw);
    habits.add(Habit.DATES_HAVE_TIME);
    return new DriverOptions(this, habits, values, TimeZone.getDefault(), null);
  }

  @Override
  public Getters getters(DriverOptions options, boolean binary) {
    return new OracleGetters(options);
  }

  /** The habits that come from the server, if it is Oracle or H2 in its mode. */
  public static Set<Habit> serverHabits(Connection raw) throws SQLException {
    return Dialect.of(raw).syntax().language() instanceof OracleLanguage
        ? EnumSet.of(
            Habit.BLOCKS_ASSIGN_PLACEHOLDERS,
            Habit.EMPTY_IS_NULL,
            Habit.ONE_NUMBER_TYPE,
            Habit.RETURNS_NAMED_KEYS)
        : EnumSet.noneOf(Habit.class);
  }
}
