package dev.cipolla.jdbc;

import java.sql.Connection;
import java.sql.Types;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.database.base.BaseDatabaseType;
import org.flywaydb.core.internal.database.base.Database;
import org.flywaydb.core.internal.jdbc.JdbcConnectionFactory;
import org.flywaydb.core.internal.jdbc.StatementInterceptor;
import org.flywaydb.core.internal.parser.Parser;
import org.flywaydb.core.internal.parser.ParsingContext;

/**
 * Lets Flyway, which rejects any URL that none of its plugins knows, open ours. It claims no
 * database product, so once connected Flyway goes on with its own plugin for the real database.
 */
public final class FlywayUrls extends BaseDatabaseType {
  @Override
  public String getName() {
    return "Cipolla";
  }

  @Override
  public boolean handlesJDBCUrl(String url) {
    return url.startsWith(Settings.URL_PREFIX);
  }

  @Override
  public String getDriverClass(String url, ClassLoader loader) {
    return "dev.cipolla.Driver";
  }

  @Override
  public int getNullType() {
    return Types.VARCHAR;
  }

  @Override
  public boolean handlesDatabaseProductNameAndVersion(
      String product, String version, Connection connection) {
    return false;
  }

  @Override
  public Database<?> createDatabase(
      Configuration configuration,
      JdbcConnectionFactory connections,
      StatementInterceptor interceptor) {
    throw claimsNoDatabase();
  }

  @Override
  public Parser createParser(
      Configuration configuration, ResourceProvider resources, ParsingContext context) {
    throw claimsNoDatabase();
  }

  private static IllegalStateException claimsNoDatabase() {
    return new IllegalStateException("Give Flyway a DataSource instead of a jdbc:cipolla: URL.");
  }
}
