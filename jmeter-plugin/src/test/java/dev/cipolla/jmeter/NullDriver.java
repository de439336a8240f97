package dev.cipolla.jmeter;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A JDBC driver that does nothing, at once, so that all the time of a sample is the tool's own. */
final class NullDriver {
  static final String URL = "jdbc:null:";

  private NullDriver() {}

  static void register() throws SQLException {
    DriverManager.registerDriver((Driver) idle(Driver.class));
  }

  private static Object idle(Class<?> type) {
    InvocationHandler nothing =
        (proxy, method, arguments) -> {
          Class<?> result = method.getReturnType();
          if (result == boolean.class) {
            return !method.getName().equals("execute") && !method.getName().equals("isClosed");
          }
          return result == int.class
              ? (Object) 0
              : result == String.class ? "null" : result.isInterface() ? idle(result) : null;
        };
    return Proxy.newProxyInstance(
        NullDriver.class.getClassLoader(), new Class<?>[] {type}, nothing);
  }
}
