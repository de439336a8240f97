package dev.cipolla.jdbc;

import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.crypto.Signatures;
import dev.cipolla.engine.Session;
import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.keys.KeySource;
import dev.cipolla.policy.Policy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens connections, for the public API and the commands. */
public final class Connections {
  private static final AtomicBoolean FIRST = new AtomicBoolean(true);

  private Connections() {}

  /** The URL may start with {@code jdbc:cipolla:}, or be the database's own. */
  public static Connection open(String url, Properties properties) throws SQLException {
    Settings settings = Settings.of(url, properties);
    Policy policy = settings.policy();
    if (!FIRST.getAndSet(false) || !settings.namesKeystore()) {
      return open(settings, settings.keys(), policy);
    }
    // The first keystore takes a while to open, and the first connection does too.
    Thread unlocking = new Thread(() -> unlock(settings), "cipolla-keystore");
    unlocking.setDaemon(true);
    unlocking.start();
    return open(openRaw(settings), settings, settings::keys, policy, true);
  }

  private static void unlock(Settings settings) {
    try {
      settings.keys();
      Signatures.prepare();
    } catch (SQLException raisedAgainForTheCaller) {
      // Only a keystore that opens is remembered.
    }
  }

  /** Connects with these keys and this policy, whatever the settings name. */
  public static Connection open(Settings settings, KeySource keys, @Nullable Policy policy)
      throws SQLException {
    return open(openRaw(settings), settings, () -> keys, policy, true);
  }

  /** For the command that fills a database, which is closed to all others until it is done. */
  public static Connection openUnfinished(Settings settings, KeySource keys, Policy policy)
      throws SQLException {
    return open(openRaw(settings), settings, () -> keys, policy, false);
  }

  private static Connection open(
      Connection raw,
      Settings settings,
      Context.Loader<KeySource> keys,
      @Nullable Policy policy,
      boolean finished)
      throws SQLException {
    try {
      CipollaConnection connection = new CipollaConnection(raw, keys.load(), policy, settings);
      CatalogStore store = connection.session().store();
      store.connectsWith(() -> openRaw(settings));
      if (finished) {
        store.requireFinished(raw);
      }
      return connection;
    } catch (SQLException | RuntimeException e) {
      abandon(raw, e);
      throw e;
    }
  }

  /** Connects through the wrapped driver alone. */
  public static Connection openRaw(Settings settings) throws SQLException {
    String url = settings.wrappedUrl();
    return inSchema(driver(url).connect(url, settings.wrappedProperties()), settings, true);
  }

  /** A connection that is the driver's {@code own} is closed if the schema cannot be set. */
  private static Connection inSchema(Connection raw, Settings settings, boolean own)
      throws SQLException {
    String schema = settings.get(Setting.SCHEMA);
    try {
      if (schema != null) {
        raw.setSchema(schema);
        if (!schema.equalsIgnoreCase(raw.getSchema())) {
          throw Errors.setup(
              "This database does not follow " + Setting.SCHEMA.key(),
              "Name the database in the URL.");
        }
      }
      return raw;
    } catch (SQLException e) {
      if (own) {
        abandon(raw, e);
      }
      throw e;
    }
  }

  public static Connection wrap(Connection raw, Settings settings) throws SQLException {
    if (raw.isWrapperFor(CipollaConnection.class)) {
      throw Errors.setup(
          "The connection already goes through Cipolla",
          "Use a jdbc:cipolla: URL or Cipolla.wrap, but not both.");
    }
    CipollaConnection connection =
        new CipollaConnection(
            inSchema(raw, settings, false), settings.keys(), settings.policy(), settings);
    connection.session().store().requireFinished(raw);
    if (connection.options.has(Habit.RESETS_LEAVE_A_TRACE)) {
      // The caller keeps the wrapped connection, and with this driver watching it costs nothing.
      connection.client.expose();
    }
    return connection;
  }

  public static DataSource wrap(DataSource source, Settings settings) {
    return new WrappedDataSource(source, settings);
  }

  /** The engine behind one of our connections, also through a pool's proxy. */
  public static Session session(Connection connection) throws SQLException {
    return connection.unwrap(CipollaConnection.class).session();
  }

  /** Our settings, without their values, and then the wrapped driver's. */
  public static DriverPropertyInfo[] describe(String url, Properties properties)
      throws SQLException {
    List<DriverPropertyInfo> all = new ArrayList<>();
    for (Setting setting : Setting.values()) {
      DriverPropertyInfo info = new DriverPropertyInfo(setting.key(), null);
      info.description = setting.description();
      all.add(info);
    }
    Settings settings = Settings.of(url, properties);
    String wrapped = settings.wrappedUrl();
    Collections.addAll(all, driver(wrapped).getPropertyInfo(wrapped, settings.wrappedProperties()));
    return all.toArray(DriverPropertyInfo[]::new);
  }

  /** Closes a connection that could not be wrapped. */
  static void abandon(Connection raw, Exception cause) {
    try {
      raw.close();
    } catch (SQLException e) {
      cause.addSuppressed(e);
    }
  }

  private static java.sql.Driver driver(String url) throws SQLException {
    try {
      return DriverManager.getDriver(url);
    } catch (SQLException notRegistered) {
      // In a container, the database's driver may be visible to the application alone.
      for (java.sql.Driver driver : ServiceLoader.load(java.sql.Driver.class)) {
        if (driver.acceptsURL(url)) {
          return driver;
        }
      }
      throw Errors.setup(
          "No JDBC driver accepts the URL that starts with '"
              + url.replaceFirst("(?s)^((jdbc:)?\\w*:?).*", "$1")
              + "'",
          "Check the URL, and put the database's own driver on the class path.");
    }
  }
}
