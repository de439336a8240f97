package dev.cipolla.jdbc;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;

/** Wraps each connection of the application's data source. */
final class WrappedDataSource extends Wrapping implements DataSource {
  private final DataSource raw;
  private final Settings settings;

  WrappedDataSource(DataSource raw, Settings settings) {
    this.raw = raw;
    this.settings = settings;
  }

  @Override
  DataSource wrapped() {
    return raw;
  }

  @Override
  public Connection getConnection() throws SQLException {
    return wrap(raw.getConnection());
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return wrap(raw.getConnection(user, password));
  }

  @Override
  public PrintWriter getLogWriter() throws SQLException {
    return raw.getLogWriter();
  }

  @Override
  public void setLogWriter(PrintWriter writer) throws SQLException {
    raw.setLogWriter(writer);
  }

  @Override
  public int getLoginTimeout() throws SQLException {
    return raw.getLoginTimeout();
  }

  @Override
  public void setLoginTimeout(int seconds) throws SQLException {
    raw.setLoginTimeout(seconds);
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return raw.getParentLogger();
  }

  private Connection wrap(Connection connection) throws SQLException {
    try {
      return Connections.wrap(connection, settings);
    } catch (SQLException | RuntimeException e) {
      Connections.abandon(connection, e);
      throw e;
    }
  }
}
