package dev.cipolla;

import dev.cipolla.jdbc.Connections;
import dev.cipolla.jdbc.Settings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import javax.sql.DataSource;

/**
 * Puts the driver in front of a data source or connection that the application already has.
 * Settings that are not given come from system properties or the environment.
 */
public final class Cipolla {
  /** This release, as in its Maven coordinates. */
  public static final String VERSION = "0.1.0";

  private Cipolla() {}

  public static DataSource wrap(DataSource source) throws SQLException {
    return wrap(source, new Properties());
  }

  /**
   * Wraps each connection of {@code source}, at the price of a few short queries. So put a pool
   * around the result, rather than wrapping the pool.
   *
   * @param settings named as in a URL, such as {@code cipolla.keystore}
   */
  public static DataSource wrap(DataSource source, Properties settings) throws SQLException {
    return Connections.wrap(source, Settings.of(settings));
  }

  public static Connection wrap(Connection connection) throws SQLException {
    return wrap(connection, new Properties());
  }

  /**
   * Closing the result closes {@code connection}. If this call fails, it stays open.
   *
   * @param settings named as in a URL, such as {@code cipolla.keystore}
   */
  public static Connection wrap(Connection connection, Properties settings) throws SQLException {
    return Connections.wrap(connection, Settings.of(settings));
  }
}
