package dev.cipolla;

import dev.cipolla.error.Errors;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.jdbc.Settings;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The encrypting JDBC driver. Its URL is the application's own, with {@code jdbc:cipolla:} in place
 * of {@code jdbc:}.
 */
public final class Driver implements java.sql.Driver {
  static {
    try {
      DriverManager.registerDriver(new Driver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    return acceptsURL(url) ? Connections.open(url, info == null ? new Properties() : info) : null;
  }

  @Override
  public boolean acceptsURL(@Nullable String url) throws SQLException {
    if (url == null) {
      throw new SQLException("The URL is null.", "08001");
    }
    return Settings.accepts(url);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info)
      throws SQLException {
    return acceptsURL(url)
        ? Connections.describe(url, info == null ? new Properties() : info)
        : new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return Integer.parseInt(Cipolla.VERSION.split("\\.", 3)[0]);
  }

  @Override
  public int getMinorVersion() {
    return Integer.parseInt(Cipolla.VERSION.split("\\.", 3)[1]);
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw Errors.refusal("getParentLogger", "The driver writes no log.");
  }
}
