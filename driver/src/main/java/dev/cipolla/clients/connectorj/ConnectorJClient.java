package dev.cipolla.clients.connectorj;

import dev.cipolla.error.Errors;
import dev.cipolla.exec.Client;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** MySQL's Connector/J, which is no dependency of ours and so is reached by reflection. */
final class ConnectorJClient implements Client {
  private static final ClassValue<Map<String, Method>> GETTERS =
      new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private final Object connection;
  private @Nullable Object usualStreamingTimeout;
  private @Nullable Object knownThread;
  private @Nullable Object knownCommands;
  private volatile boolean exposed;

  /** {@code connection} is Connector/J's own, not a pool's proxy. */
  ConnectorJClient(Object connection) {
    this.connection = connection;
  }

  @Override
  public boolean hasWarnings() throws SQLException {
    return (Integer) get(protocol(), "getWarningCount") > 0;
  }

  @Override
  public boolean mayBeInTransaction() throws SQLException {
    return (Boolean) get(get(protocol(), "getServerSession"), "inTransactionOnServer");
  }

  @Override
  public long maxPacket() throws SQLException {
    return (Integer) get(property("maxAllowedPacket"), "getValue");
  }

  @Override
  public PreparedStatement prepareForLargeValues(String sql, boolean generatesKeys)
      throws SQLException {
    int keys = generatesKeys ? Statement.RETURN_GENERATED_KEYS : Statement.NO_GENERATED_KEYS;
    return (PreparedStatement)
        invoke(
            method(connection, "serverPrepareStatement", String.class, int.class),
            connection,
            sql,
            keys);
  }

  @Override
  public void readPromptly(boolean on) throws SQLException {
    Object timeout = property("netTimeoutForStreamingResults");
    if (usualStreamingTimeout == null) {
      usualStreamingTimeout = get(timeout, "getValue");
    }
    invoke(
        method(timeout, "setValue", Object.class),
        timeout,
        on ? (Object) 0 : usualStreamingTimeout);
  }

  @Override
  public void endStream() throws SQLException {
    Object protocol = protocol();
    Object stream = get(protocol, "getStreamingData");
    if (stream != null) {
      try {
        get(stream, "close");
      } catch (SQLException lastRowWasAnError) {
        get(stream, "close");
      }
    }
  }

  /**
   * Reconnecting gives a new thread on the server. A reset shows only as commands of unknown
   * origin.
   */
  @Override
  public boolean sessionMayBeNew() throws SQLException {
    Object last = knownThread;
    knownThread = get(get(connection, "getSession"), "getThreadId");
    return (last != null && !last.equals(knownThread))
        || (exposed && !get(protocol(), "getCommandCount").equals(knownCommands));
  }

  @Override
  public void noteSession() throws SQLException {
    knownCommands = exposed ? get(protocol(), "getCommandCount") : null;
  }

  @Override
  public void expose() {
    exposed = true;
  }

  @Override
  public @Nullable InputStream openLocalFile(String name) throws SQLException, IOException {
    boolean any = (Boolean) get(property("allowLoadLocalInfile"), "getValue");
    if (any && get(protocol(), "getLocalInfileInputStream") instanceof InputStream given) {
      Object protocol = protocol();
      invoke(
          method(protocol, "setLocalInfileInputStream", InputStream.class),
          protocol,
          new Object[1]);
      return given;
    }
    boolean allowed =
        any
            || (get(property("allowLoadLocalInfileInPath"), "getValue") instanceof String folder
                && !folder.isEmpty()
                && Path.of(name).toRealPath().startsWith(Path.of(folder).toRealPath()));
    return allowed ? Files.newInputStream(Path.of(name)) : null;
  }

  /**
   * It asks whether the session is read-only, unless its options or the server's version spare
   * that.
   */
  @Override
  public boolean queriesBeforeWrites() throws SQLException {
    Object before = get(protocol(), "getCommandCount");
    ((Connection) connection).isReadOnly();
    return !before.equals(get(protocol(), "getCommandCount"));
  }

  private Object protocol() throws SQLException {
    return get(get(connection, "getSession"), "getProtocol");
  }

  private Object property(String name) throws SQLException {
    Object all = get(connection, "getPropertySet");
    return invoke(method(all, "getProperty", String.class), all, name);
  }

  private static Object get(Object target, String getter) throws SQLException {
    return invoke(method(target, getter), target);
  }

  /** No two methods of one name are used, so the name is the key. */
  private static Method method(Object target, String name, Class<?>... parameters)
      throws SQLException {
    Map<String, Method> known = GETTERS.get(target.getClass());
    Method method = known.get(name);
    if (method == null) {
      try {
        method = target.getClass().getMethod(name, parameters);
      } catch (NoSuchMethodException e) {
        throw unreachable(e);
      }
      known.put(name, method);
    }
    return method;
  }

  private static Object invoke(Method method, Object target, Object... arguments)
      throws SQLException {
    try {
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof SQLException own ? own : unreachable(e);
    }
  }

  private static SQLException unreachable(Exception cause) {
    SQLException failure =
        Errors.setup("Cannot read the state of Connector/J", "Use Connector/J 8.0.23 or newer.");
    failure.initCause(cause);
    return failure;
  }
}
