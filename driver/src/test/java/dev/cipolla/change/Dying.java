package dev.cipolla.change;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * A connection that is lost just before, or just after, it first changes a table or commits rows.
 */
final class Dying {
  private final Connection raw;
  private final boolean before;
  private boolean wroteRows;
  private boolean markersOnly;

  private Dying(Connection raw, boolean before) {
    this.raw = raw;
    this.before = before;
  }

  static Connection of(Connection raw, boolean before) {
    return new Dying(raw, before).watch(Connection.class, raw);
  }

  /** Outlives a statement that only prepares a step, and that the next run would undo. */
  static Connection afterMarker(Connection raw) {
    Dying dying = new Dying(raw, false);
    dying.markersOnly = true;
    return dying.watch(Connection.class, raw);
  }

  private <T> T watch(Class<T> type, Object target) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> call(target, method, arguments)));
  }

  private Object call(Object target, Method method, Object[] arguments) throws Throwable {
    String name = method.getName();
    String sql = arguments != null && arguments[0] instanceof String text ? text : "";
    wroteRows |= name.equals("prepareStatement") && sql.startsWith("UPDATE");
    boolean changes =
        name.equals("execute")
                && sql.matches("(?s)(ALTER|RENAME|CREATE|DROP) TABLE [`\"].*")
                && (!markersOnly || sql.contains("cipolla_m_"))
            || name.equals("commit") && wroteRows;
    if (changes && before) {
      die();
    }
    Object result;
    try {
      result = method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
    if (changes) {
      die();
    }
    return name.equals("createStatement") ? watch(Statement.class, result) : result;
  }

  private void die() throws SQLException {
    raw.abort(Runnable::run);
    raw.close();
    throw new SQLException("killed", "08S01");
  }
}
