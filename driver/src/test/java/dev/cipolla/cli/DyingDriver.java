package dev.cipolla.cli;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.logging.Logger;

/** Lets a number of writes through, and then nothing but closing, as if its process had died. */
final class DyingDriver implements Driver, AutoCloseable {
  private static final String PREFIX = "jdbc:dying:";

  private int allowed;
  private int writes;
  private Runnable atDeath = () -> {};

  DyingDriver() throws SQLException {
    DriverManager.registerDriver(this);
  }

  String dieAfter(int writes, String url) {
    return dieAfter(writes, url, () -> {});
  }

  /** Gives the URL to use. {@code last} runs while the connections are still open. */
  synchronized String dieAfter(int writes, String url, Runnable last) {
    allowed = writes;
    this.writes = 0;
    atDeath = last;
    return PREFIX + url;
  }

  /** How many were tried since {@link #dieAfter}. */
  synchronized int writes() {
    return writes;
  }

  @Override
  public Connection connect(String url, Properties info) throws SQLException {
    return acceptsURL(url)
        ? wrap(Connection.class, DriverManager.getConnection(url.substring(PREFIX.length())), "")
        : null;
  }

  private <T> T wrap(Class<T> type, T real, String prepared) {
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              String sql = arguments != null && arguments[0] instanceof String s ? s : prepared;
              if (method.getName().matches("execute.*|commit")) {
                spend(
                    sql.isEmpty()
                        || sql.matches("(?is)(insert|update|delete|create|alter|rename|drop).*"));
              }
              try {
                Object result = method.invoke(real, arguments);
                if (method.getName().equals("prepareStatement")) {
                  return wrap(PreparedStatement.class, (PreparedStatement) result, sql);
                }
                return method.getName().equals("createStatement")
                    ? wrap(Statement.class, (Statement) result, "")
                    : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  private synchronized void spend(boolean isWrite) throws SQLException {
    if (isWrite && writes++ == allowed) {
      atDeath.run();
    }
    if (writes > allowed) {
      throw new SQLException("Died", "08S01");
    }
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) {
    return new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return 1;
  }

  @Override
  public int getMinorVersion() {
    return 0;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() {
    return Logger.getGlobal();
  }

  @Override
  public void close() throws SQLException {
    DriverManager.deregisterDriver(this);
  }
}
