package dev.cipolla.exec;

import dev.cipolla.dialect.Dialect;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A connection's way to the server for rewritten statements, which it keeps prepared. */
public final class Server implements AutoCloseable {
  private static final int KEPT_STATEMENTS = 64;
  private static final int LONGEST_KEPT = 32_768;

  private final Connection raw;
  private final Dialect dialect;
  private final Map<String, PreparedStatement> idle = new LinkedHashMap<>();
  private boolean closed;

  public Server(Connection raw, Dialect dialect) {
    this.raw = raw;
    this.dialect = dialect;
  }

  Connection raw() {
    return raw;
  }

  Dialect dialect() {
    return dialect;
  }

  /** A statement for the caller alone, until the lease is closed. */
  Lease lease(String sql, boolean generatesKeys, Control control) throws SQLException {
    PreparedStatement statement = idle.remove(sql);
    if (statement == null || statement.isClosed()) {
      statement = generatesKeys ? dialect.prepareForKeys(raw, sql) : raw.prepareStatement(sql);
    }
    Lease lease = new Lease(sql, statement, control);
    if (control.timeoutSeconds() != 0) {
      lease.configure().setQueryTimeout(control.timeoutSeconds());
    }
    control.running(statement);
    return lease;
  }

  @Override
  public void close() throws SQLException {
    closed = true;
    for (PreparedStatement statement : idle.values()) {
      statement.close();
    }
    idle.clear();
  }

  /** One use of a prepared statement. */
  final class Lease implements AutoCloseable {
    private final String sql;
    private final PreparedStatement statement;
    private final Control control;
    private boolean configured;
    private boolean returned;

    private Lease(String sql, PreparedStatement statement, Control control) {
      this.sql = sql;
      this.statement = statement;
      this.control = control;
    }

    /** The statement, for settings that must not outlast this use. */
    PreparedStatement configure() {
      configured = true;
      return statement;
    }

    PreparedStatement bind(List<@Nullable Object> values) throws SQLException {
      for (int i = 0; i < values.size(); i++) {
        dialect.bind(statement, i + 1, values.get(i));
      }
      control.check();
      return statement;
    }

    List<BigInteger> generatedKeys() throws SQLException {
      List<BigInteger> keys = new ArrayList<>();
      try (ResultSet rows = statement.getGeneratedKeys()) {
        while (rows.next()) {
          keys.add(rows.getBigDecimal(1).toBigInteger());
        }
      }
      return keys;
    }

    /** Passes on the server's warnings, which takes a round trip. */
    void forwardWarnings() throws SQLException {
      for (SQLWarning warning = statement.getWarnings();
          warning != null;
          warning = warning.getNextWarning()) {
        control.warn(
            new SQLWarning(warning.getMessage(), warning.getSQLState(), warning.getErrorCode()));
      }
    }

    @Override
    public void close() throws SQLException {
      if (returned) {
        return;
      }
      returned = true;
      control.running(null);
      if (closed
          || configured
          || sql.length() > LONGEST_KEPT
          || idle.putIfAbsent(sql, statement) != null) {
        statement.close();
      } else if (idle.size() > KEPT_STATEMENTS) {
        Iterator<PreparedStatement> oldest = idle.values().iterator();
        PreparedStatement evicted = oldest.next();
        oldest.remove();
        evicted.close();
      }
    }
  }
}
