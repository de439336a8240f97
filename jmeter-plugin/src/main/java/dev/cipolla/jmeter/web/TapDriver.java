package dev.cipolla.jmeter.web;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A JDBC driver that stands below the encrypting one, and notes on a thread's {@link Wire} what is
 * really sent and read. It only watches: each call goes on unchanged.
 */
final class TapDriver implements Driver {
  private static final String PREFIX = "jdbc:tapped:";
  private static final ThreadLocal<@Nullable Wire> WIRE = new ThreadLocal<>();

  static {
    try {
      DriverManager.registerDriver(new TapDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /** Is told of a call that has returned, and gives the result to pass on. */
  private interface Watcher {
    @Nullable Object after(String method, @Nullable Object[] arguments, @Nullable Object result)
        throws SQLException;

    default void before(String method, @Nullable Object[] arguments) {}
  }

  /** The same database with the tap next to its own driver. */
  static String tapped(String url) {
    boolean encrypted = url.contains(":cipolla:");
    return (encrypted ? "jdbc:cipolla:tapped:" : PREFIX)
        + url.replaceFirst(":cipolla:", ":").substring("jdbc:".length());
  }

  /** Notes this thread's statements on the wire from now on; null ends that. */
  static void listen(@Nullable Wire wire) {
    WIRE.set(wire);
  }

  @Override
  public @Nullable Connection connect(String url, Properties properties) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    return watch(
        Connection.class,
        DriverManager.getConnection("jdbc:" + url.substring(PREFIX.length()), properties),
        (method, arguments, result) ->
            switch (method) {
              case "createStatement" -> watch(Statement.class, result, new StatementWatcher(""));
              case "prepareStatement" ->
                  watch(
                      PreparedStatement.class,
                      result,
                      new StatementWatcher(String.valueOf(arguments[0])));
              case "prepareCall" ->
                  watch(
                      CallableStatement.class,
                      result,
                      new StatementWatcher(String.valueOf(arguments[0])));
              default -> result;
            });
  }

  private static final class StatementWatcher implements Watcher {
    private final String prepared;
    private final Map<Integer, String> parameters = new TreeMap<>();
    private Wire.@Nullable Sent last;

    StatementWatcher(String prepared) {
      this.prepared = prepared;
    }

    /** Before the call, since the server also sees a statement that it rejects. */
    @Override
    public void before(String method, @Nullable Object[] arguments) {
      if (method.startsWith("set")
          && arguments.length >= 2
          && arguments[0] instanceof Integer index) {
        parameters.put(index, Wire.shown(method.equals("setNull") ? null : arguments[1]));
      } else if (method.equals("addBatch")
          || (method.startsWith("execute") && !method.endsWith("Batch"))) {
        Wire wire = WIRE.get();
        last =
            wire == null
                ? null
                : wire.sent(
                    arguments.length > 0 ? String.valueOf(arguments[0]) : prepared,
                    parameters.values());
      }
    }

    @Override
    public @Nullable Object after(
        String method, @Nullable Object[] arguments, @Nullable Object result) throws SQLException {
      Wire.Sent sent = last;
      if (sent == null
          || !(result instanceof ResultSet rows)
          || method.equals("getGeneratedKeys")) {
        return result;
      }
      ResultSetMetaData columns = rows.getMetaData();
      for (int i = sent.columns.size() + 1; i <= columns.getColumnCount() && sent.count == 0; i++) {
        sent.columns.add(columns.getColumnLabel(i));
      }
      return watch(
          ResultSet.class,
          rows,
          (call, given, value) -> {
            if (call.equals("next") && Boolean.TRUE.equals(value)) {
              sent.nextRow();
            } else if (call.startsWith("get")
                && given.length > 0
                && given[0] instanceof Integer column) {
              sent.cell(column, rows.wasNull() ? null : value);
            }
            return value;
          });
    }
  }

  private static <T> T watch(Class<T> type, @Nullable Object real, Watcher watcher) {
    return type.cast(
        Proxy.newProxyInstance(
            TapDriver.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, given) -> {
              Object[] arguments = given == null ? new Object[0] : given;
              if (method.getName().equals("equals")) {
                return proxy == arguments[0];
              }
              watcher.before(method.getName(), arguments);
              return watcher.after(method.getName(), arguments, invoke(real, method, arguments));
            }));
  }

  private static @Nullable Object invoke(@Nullable Object real, Method method, Object[] arguments)
      throws Throwable {
    try {
      return method.invoke(real, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties properties) {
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
  public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }
}
