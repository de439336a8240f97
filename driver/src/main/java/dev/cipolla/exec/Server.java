package dev.cipolla.exec;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Fault;
import java.io.ByteArrayInputStream;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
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

  /** No server's limit on a statement is lower, so a smaller one needs no asking. */
  private static final int ALWAYS_FITS = 1 << 15;

  private static final int STREAMED_FROM = 8192;

  private final Connection raw;
  private final Client client;
  private final Dialect dialect;
  private final Map<String, PreparedStatement> idle = new LinkedHashMap<>();
  private boolean closed;

  public Server(Connection raw, Dialect dialect, Client client) {
    this.client = client;
    this.raw = raw;
    this.dialect = dialect;
  }

  Connection raw() {
    return raw;
  }

  Dialect dialect() {
    return dialect;
  }

  Client client() {
    return client;
  }

  /** Whether a statement of this {@link Command#size} can be sent. */
  boolean fits(long bytes) throws SQLException {
    return bytes < ALWAYS_FITS || bytes < client.maxPacket() - 1024;
  }

  /** A statement that can carry the values. It is the caller's alone, until the lease is closed. */
  Lease lease(String sql, List<@Nullable Object> values, boolean generatesKeys, Control control)
      throws SQLException {
    PreparedStatement large =
        fits(Command.size(sql, values)) ? null : client.prepareForLargeValues(sql, generatesKeys);
    PreparedStatement statement = large != null ? large : idle.remove(sql);
    if (statement == null || statement.isClosed()) {
      statement = generatesKeys ? dialect.prepareForKeys(raw, sql) : Sql.prepare(raw, sql);
    }
    Lease lease = new Lease(sql, statement, control, large != null);
    if (control.timeoutSeconds() != 0) {
      lease.configure().setQueryTimeout(control.timeoutSeconds());
    }
    control.running(statement);
    return lease;
  }

  @Override
  public void close() throws SQLException {
    closed = true;
    forgetStatements();
  }

  /** Passes on the server's warnings, which takes a round trip if there are any. */
  public void forwardWarnings(Control control) throws SQLException {
    if (client.hasWarnings()) {
      control.askedForWarnings();
      for (SessionDialect.Condition condition : dialect.sessions().conditions(raw)) {
        // A message may show a key's ciphertext.
        String state =
            Fault.DUPLICATE_KEY.hasCode(condition.code()) ? Fault.DUPLICATE_KEY.state() : "HY000";
        SQLException shown =
            dialect.translate(new SQLException(condition.message(), state, condition.code()));
        control.warn(
            new Control.Warning(condition.level(), state, condition.code(), shown.getMessage()));
      }
    }
  }

  /** Closes the kept statements, which a new session on the server does not know. */
  public void forgetStatements() throws SQLException {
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
    private final boolean streamsValues;
    private boolean configured;
    private int usualFetchSize = -1;
    private boolean prompt;
    private boolean drained;
    private boolean returned;

    private Lease(String sql, PreparedStatement statement, Control control, boolean streamsValues) {
      this.streamsValues = streamsValues;
      this.configured = streamsValues;
      this.sql = sql;
      this.statement = statement;
      this.control = control;
    }

    /** The statement, for settings that must not outlast this use. */
    PreparedStatement configure() {
      configured = true;
      return statement;
    }

    void read(Reading reading) throws SQLException {
      if (reading.fetchSize() != 0) {
        usualFetchSize = Math.max(0, statement.getFetchSize());
        statement.setFetchSize(reading.fetchSize());
      }
      if (reading.maxRows() != 0) {
        configure().setLargeMaxRows(reading.maxRows());
      }
      drained = reading.drained();
      if (reading.prompt()) {
        prompt = true;
        client.readPromptly(true);
      }
    }

    PreparedStatement bind(List<@Nullable Object> values) throws SQLException {
      for (int i = 0; i < values.size(); i++) {
        if (streamsValues && values.get(i) instanceof byte[] cell && cell.length >= STREAMED_FROM) {
          statement.setBinaryStream(i + 1, new ByteArrayInputStream(cell), cell.length);
        } else {
          dialect.bind(statement, i + 1, values.get(i));
        }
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

    void forwardWarnings() throws SQLException {
      Server.this.forwardWarnings(control);
    }

    @Override
    public void close() throws SQLException {
      if (returned) {
        return;
      }
      returned = true;
      control.running(null);
      try {
        if (drained) {
          client.endStream();
        }
      } finally {
        if (prompt) {
          client.readPromptly(false);
        }
      }
      if (usualFetchSize >= 0 && !statement.isClosed()) {
        statement.setFetchSize(usualFetchSize);
      }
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
