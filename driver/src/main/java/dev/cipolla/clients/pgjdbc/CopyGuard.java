package dev.cipolla.clients.pgjdbc;

import dev.cipolla.jdbc.WrappedDriver;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyManager;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.QueryExecutor;

/**
 * COPY goes round the driver, so it is allowed only on tables that it leaves alone. Every {@link
 * CopyManager}, also one that the application constructs, starts it on the connection's executor.
 */
final class CopyGuard {
  private CopyGuard() {}

  static <T> T around(Class<T> type, T unwrapped, WrappedDriver.SqlCheck check) {
    if (!type.isAssignableFrom(BaseConnection.class)
        || !(unwrapped instanceof BaseConnection connection)) {
      return unwrapped;
    }
    return type.cast(
        Proxy.newProxyInstance(
            BaseConnection.class.getClassLoader(),
            new Class<?>[] {BaseConnection.class},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "getCopyAPI" -> new CopyManager((BaseConnection) proxy);
                  case "getQueryExecutor" -> guarded(connection.getQueryExecutor(), check);
                  default -> call(connection, method, arguments);
                }));
  }

  private static Object guarded(QueryExecutor executor, WrappedDriver.SqlCheck check) {
    return Proxy.newProxyInstance(
        QueryExecutor.class.getClassLoader(),
        new Class<?>[] {QueryExecutor.class},
        (proxy, method, arguments) -> {
          if (method.getName().equals("startCopy")) {
            check.requirePlain((String) arguments[0]);
          }
          return call(executor, method, arguments);
        });
  }

  private static @Nullable Object call(Object target, Method method, Object @Nullable [] arguments)
      throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw Objects.requireNonNull(e.getCause());
    }
  }
}
