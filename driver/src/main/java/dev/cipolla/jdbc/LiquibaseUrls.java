package dev.cipolla.jdbc;

import liquibase.database.DatabaseConnection;
import liquibase.database.core.UnsupportedDatabase;
import org.jspecify.annotations.Nullable;

/**
 * Tells Liquibase which driver opens our URLs. It claims no connection, so once connected Liquibase
 * goes on with its own support for the real database.
 */
public final class LiquibaseUrls extends UnsupportedDatabase {
  @Override
  public String getShortName() {
    return "cipolla";
  }

  @Override
  public @Nullable String getDefaultDriver(String url) {
    return url.startsWith(Settings.URL_PREFIX) ? "dev.cipolla.Driver" : null;
  }

  @Override
  public boolean isCorrectDatabaseImplementation(DatabaseConnection connection) {
    return false;
  }
}
