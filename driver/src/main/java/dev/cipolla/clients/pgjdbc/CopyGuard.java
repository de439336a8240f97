package dev.cipolla.clients.pgjdbc;

import dev.cipolla.jdbc.WrappedDriver;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.Objects;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;

/** COPY goes round the driver, so it is allowed only on tables that it leaves alone. */
final class CopyGuard extends CopyManager {
  private final WrappedDriver.SqlCheck check;

  private CopyGuard(BaseConnection connection, WrappedDriver.SqlCheck check) throws SQLException {
    super(connection);
    this.check = check;
  }

  static <T> T around(Class<T> type, T unwrapped, WrappedDriver.SqlCheck check) {
    if (!type.isInterface() || !(unwrapped instanceof BaseConnection connection)) {
      return unwrapped;
    }
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              try {
                return method.getName().equals("getCopyAPI")
                    ? new CopyGuard(connection, check)
                    : method.invoke(connection, arguments);
              } catch (InvocationTargetException e) {
                throw Objects.requireNonNull(e.getCause());
              }
            }));
  }

  @Override
  public CopyIn copyIn(String sql) throws SQLException {
    check.requirePlain(sql);
    return super.copyIn(sql);
  }

  @Override
  public CopyOut copyOut(String sql) throws SQLException {
    check.requirePlain(sql);
    return super.copyOut(sql);
  }
}
