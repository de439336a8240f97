package dev.cipolla.admin;

import dev.cipolla.error.Errors;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A database as its own JDBC driver reaches it. The URL may be the encrypting driver's too. */
public record Database(String url) {
  public Database {
    url = url.replaceFirst("^jdbc:cipolla:", "jdbc:");
  }

  public Connection connect() throws SQLException {
    if (url.contains("cipolla.keystore") || url.contains("cipolla.principal")) {
      throw Errors.setup(
          "A command takes no cipolla.* settings in a URL", "Give them in the environment.");
    }
    try {
      DriverManager.getDriver(url);
    } catch (SQLException e) {
      throw Errors.setup(
          "No JDBC driver accepts the URL",
          "Write it as in jdbc:mysql://host/database?user=name, or add one with --driver-jar.");
    }
    return DriverManager.getConnection(url);
  }

  /** Leaves out the URL, which may hold a password. */
  @Override
  public String toString() {
    return "Database";
  }
}
