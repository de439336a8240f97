package dev.cipolla.cli;

import dev.cipolla.admin.Database;
import java.sql.Connection;
import java.sql.SQLException;
import picocli.CommandLine.Option;

/** The database that a command works on. */
final class DatabaseOption {
  @Option(
      names = "--db",
      required = true,
      paramLabel = "URL",
      description = "The database, as an ordinary JDBC URL.")
  String url = "";

  /** Connects without the encrypting driver. */
  Connection connect() throws SQLException {
    return new Database(url).connect();
  }
}
