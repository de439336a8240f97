package dev.cipolla;

import dev.cipolla.error.Errors;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.jdbc.Setting;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A data source for containers and pools that configure one by its bean properties. It does not
 * pool. Settings without a property here go into the URL.
 */
public final class CipollaDataSource implements DataSource {
  private final Properties properties = new Properties();
  private volatile @Nullable String url;
  private volatile @Nullable PrintWriter logWriter;
  private volatile int loginTimeout;

  /** Takes the database's own URL, or the same with {@code jdbc:cipolla:}. */
  public void setUrl(String url) {
    this.url = url;
  }

  public void setUser(@Nullable String user) {
    set(properties, "user", user);
  }

  public void setPassword(@Nullable String password) {
    set(properties, "password", password);
  }

  public void setMasterKey(@Nullable String uri) {
    set(properties, Setting.MASTER_KEY.key(), uri);
  }

  public void setKeystore(@Nullable String file) {
    set(properties, Setting.KEYSTORE.key(), file);
  }

  public void setKeystorePassword(@Nullable String password) {
    set(properties, Setting.KEYSTORE_PASSWORD.key(), password);
  }

  public void setPolicy(@Nullable String file) {
    set(properties, Setting.POLICY.key(), file);
  }

  @Override
  public Connection getConnection() throws SQLException {
    return open(properties);
  }

  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    Properties login = (Properties) properties.clone();
    set(login, "user", user);
    set(login, "password", password);
    return open(login);
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  /** The driver writes nothing to it. */
  @Override
  public void setLogWriter(@Nullable PrintWriter writer) {
    logWriter = writer;
  }

  @Override
  public int getLoginTimeout() {
    return loginTimeout;
  }

  /** Has no effect: set the wrapped driver's own connect timeout in the URL. */
  @Override
  public void setLoginTimeout(int seconds) {
    loginTimeout = seconds;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return new Driver().getParentLogger();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!type.isInstance(this)) {
      throw new SQLException("The data source is no " + type.getName() + ".", "S1009");
    }
    return type.cast(this);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }

  private Connection open(Properties info) throws SQLException {
    String address = url;
    if (address == null) {
      throw Errors.setup("The data source has no URL", "Set its url property.");
    }
    return Connections.open(address, info);
  }

  private static void set(Properties target, String name, @Nullable String value) {
    if (value == null) {
      target.remove(name);
    } else {
      target.setProperty(name, value);
    }
  }
}
