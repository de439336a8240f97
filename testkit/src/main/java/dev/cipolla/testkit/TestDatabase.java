package dev.cipolla.testkit;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** An empty database that is dropped on close. The URL has the login and at least one option. */
public record TestDatabase(MySqlServer server, String name, String url) implements AutoCloseable {
  /** The same database through the encrypting driver. */
  public String cipollaUrl() {
    return "jdbc:cipolla:" + url.substring("jdbc:".length());
  }

  /** Connects without the encrypting driver. */
  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url);
  }

  @Override
  public void close() throws SQLException {
    server.execute("DROP DATABASE IF EXISTS " + name);
  }
}
