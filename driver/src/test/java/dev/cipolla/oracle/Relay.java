package dev.cipolla.oracle;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.Properties;
import java.util.UUID;

/** A JDBC driver whose connections go to H2, and show each call on their way to a test. */
final class Relay extends org.h2.Driver implements AutoCloseable {
  /** Stands between the driver and a connection, or something that came from one. */
  interface Hook {
    Object call(Object target, Method method, Object[] arguments) throws Throwable;
  }

  private final String prefix = "jdbc:relay" + UUID.randomUUID().toString().replace("-", "") + ":";
  private final Hook hook;

  Relay(Hook hook) throws SQLException {
    this.hook = hook;
    DriverManager.registerDriver(this);
  }

  String url(String ofH2) {
    return ofH2.replaceFirst("jdbc:", prefix);
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(prefix);
  }

  @Override
  public Connection connect(String url, Properties properties) throws SQLException {
    return acceptsURL(url)
        ? (Connection)
            relayed(Connection.class, super.connect(url.replace(prefix, "jdbc:"), properties))
        : null;
  }

  private Object relayed(Class<?> type, Object target) {
    boolean follows = target != null && Wrapper.class.isAssignableFrom(type);
    return !follows
        ? target
        : Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                method.getName().equals("equals")
                    ? proxy == arguments[0]
                    : relayed(method.getReturnType(), hook.call(target, method, arguments)));
  }

  static Object pass(Object target, Method method, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  /** Whether the first argument of a call is SQL. */
  static boolean takesSql(Method method, Object[] arguments) {
    return arguments != null
        && arguments[0] instanceof String
        && method.getName().matches("execute.*|prepare.*|addBatch");
  }

  @Override
  public void close() throws SQLException {
    DriverManager.deregisterDriver(this);
  }
}
