package dev.cipolla.clients.mariadb;

import dev.cipolla.dialect.Sql;
import dev.cipolla.exec.Client;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** MariaDB's JDBC driver. */
final class MariaDbClient implements Client {
  private static final int IN_TRANSACTION = 1;

  private final Connection raw;
  private long maxPacket;
  private volatile boolean exposed;

  MariaDbClient(Connection raw) {
    this.raw = raw;
  }

  @Override
  public boolean hasWarnings() throws SQLException {
    return raw.getWarnings() != null;
  }

  @Override
  public boolean mayBeInTransaction() throws SQLException {
    try {
      ClassLoader loader = raw.getClass().getClassLoader();
      Class<?> type = Class.forName("org.mariadb.jdbc.Connection", false, loader);
      Method context = type.getMethod("getContext");
      Object status =
          context
              .getReturnType()
              .getMethod("getServerStatus")
              .invoke(context.invoke(raw.unwrap(type)));
      return ((Integer) status & IN_TRANSACTION) != 0;
    } catch (ReflectiveOperationException otherVersion) {
      return true;
    }
  }

  @Override
  public boolean countsOutKeys() throws SQLException {
    return raw.getMetaData().getURL().contains("returnMultiValuesGeneratedIds=true");
  }

  @Override
  public long maxPacket() throws SQLException {
    if (maxPacket == 0) {
      maxPacket = Long.parseLong(Sql.column(raw, "SELECT @@max_allowed_packet LIMIT 1").get(0));
    }
    return maxPacket;
  }

  /** This driver's reset leaves no trace, so it may have come before any statement. */
  @Override
  public boolean sessionMayBeNew() {
    return exposed;
  }

  @Override
  public void expose() {
    exposed = true;
  }

  @Override
  public @Nullable InputStream openLocalFile(String name) throws SQLException, IOException {
    return raw.getMetaData().getURL().contains("allowLocalInfile=false")
        ? null
        : Files.newInputStream(Path.of(name));
  }
}
