package dev.cipolla.clients.mariadb;

import dev.cipolla.clients.connectorj.ConnectorJDriver;
import dev.cipolla.exec.Client;
import dev.cipolla.jdbc.DriverOptions;
import dev.cipolla.jdbc.Getters;
import dev.cipolla.jdbc.Habit;
import dev.cipolla.jdbc.WrappedDriver;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MariaDB's JDBC driver, which follows Connector/J in most things. */
public final class MariaDbDriver implements WrappedDriver {

  @Override
  public String namePrefix() {
    return "MariaDB";
  }

  @Override
  public DriverOptions options(Connection raw) throws SQLException {
    Properties values = inUrl(raw.getMetaData().getURL());
    ConnectorJDriver.addDefaults(values);
    values.setProperty("zeroDateTimeBehavior", "CONVERT_TO_NULL");
    Set<Habit> habits = ConnectorJDriver.protocolHabits();
    habits.add(Habit.UUID_IS_TEXT);
    return new DriverOptions(this, habits, values, TimeZone.getDefault(), null);
  }

  @Override
  public Getters getters(DriverOptions options, boolean binary) {
    return new MariaDbGetters(options, binary);
  }

  @Override
  public Client client(Connection raw) {
    return new MariaDbClient(raw);
  }

  private static Properties inUrl(String url) {
    Properties values = new Properties();
    for (Matcher option = Pattern.compile("[?&](\\w+)=(true|false)\\b").matcher(url);
        option.find(); ) {
      values.setProperty(option.group(1), option.group(2));
    }
    return values;
  }
}
