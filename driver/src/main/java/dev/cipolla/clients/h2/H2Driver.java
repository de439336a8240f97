package dev.cipolla.clients.h2;

import dev.cipolla.clients.ojdbc.OjdbcDriver;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.jdbc.DriverOptions;
import dev.cipolla.jdbc.Getters;
import dev.cipolla.jdbc.WrappedDriver;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.TimeZone;

/** H2's JDBC driver, whose conversions are nearest to JDBC's own. */
public final class H2Driver implements WrappedDriver {

  @Override
  public String namePrefix() {
    return "H2";
  }

  @Override
  public boolean standsInForUnknown() {
    return true;
  }

  @Override
  public DriverOptions options(Connection raw) throws SQLException {
    TimeZone zone =
        raw.getMetaData().getDriverName().startsWith(namePrefix())
            ? TimeZone.getTimeZone(Dialect.of(raw).zone(raw))
            : TimeZone.getDefault();
    return new DriverOptions(this, OjdbcDriver.serverHabits(raw), new Properties(), zone, null);
  }

  @Override
  public Getters getters(DriverOptions options, boolean binary) {
    return new H2Getters(options);
  }
}
