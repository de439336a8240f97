package dev.cipolla.admin;

import dev.cipolla.error.Errors;
import dev.cipolla.jdbc.Settings;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A database as its own JDBC driver reaches it. The URL may be the encrypting driver's too. */
public record Database(String url) {
  /** The host, port and database of a URL that has no login before them. */
  private static final Pattern PLACE = Pattern.compile("(?!.*@)jdbc:\\w+://([\\w.:-]+/\\w*)");

  /** Among the options, before the host, or after the user's name in a URL without slashes. */
  private static final Pattern PASSWORD =
      Pattern.compile("(?i)[?&;(,](password\\d?|pwd)=|//[^/:@?]*:[^/@?]*@|:\\w+:[^/@:]+/[^@]+@");

  public Database {
    url = url.replaceFirst("^jdbc:cipolla:", "jdbc:");
  }

  /** Connector/J fails on it with an unchecked exception, which shows a part of the password. */
  private void requireWholeEscapes() throws SQLException {
    if (url.matches("(?s)jdbc:mysql:(?!.*permitMysqlScheme).*%(?!\\p{XDigit}{2}).*")) {
      throw Errors.setup(
          "The URL has a % that starts no escape",
          "Write it as %25, or give the password in CIPOLLA_DB_PASSWORD.");
    }
  }

  public Connection connect() throws SQLException {
    if (url.matches("(?is).*cipolla\\.(keystore|principal|masterKey|catalogId|minRevision).*")) {
      throw Errors.setup(
          "A command takes no cipolla.* settings in a URL", "Give them in the environment.");
    }
    requireWholeEscapes();
    try {
      DriverManager.getDriver(url);
    } catch (SQLException e) {
      throw Errors.setup(
          "No JDBC driver accepts the URL",
          "Write it as in jdbc:mysql://host/database?user=name, or add one with --driver-jar.");
    }
    try {
      return DriverManager.getConnection(url, login());
    } catch (SQLException e) {
      Matcher place = PLACE.matcher(url);
      if (!place.lookingAt()) {
        throw e;
      }
      throw new SQLException(
          "Cannot connect to " + place.group(1) + ": " + e.getMessage(),
          e.getSQLState(),
          e.getErrorCode(),
          e);
    }
  }

  /** For a connection through the encrypting driver. */
  public Settings settings() throws SQLException {
    requireWholeEscapes();
    return Settings.of(url, login());
  }

  /** The password from the environment, unless the URL has its own. Arguments are not private. */
  Properties login() {
    Properties login = new Properties();
    String password = System.getenv("CIPOLLA_DB_PASSWORD");
    if (password != null && !password.isEmpty() && !PASSWORD.matcher(url).find()) {
      login.setProperty("password", password);
    }
    return login;
  }

  /** Leaves out the URL, which may hold a password. */
  @Override
  public String toString() {
    return "Database";
  }
}
