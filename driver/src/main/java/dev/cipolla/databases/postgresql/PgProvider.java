package dev.cipolla.databases.postgresql;

import dev.cipolla.dialect.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Opens {@link PgDialect}. */
public final class PgProvider implements Dialect.Provider {
  static final String PRODUCT = "PostgreSQL";

  @Override
  public List<String> products() {
    return List.of(PRODUCT);
  }

  @Override
  public Dialect open(Connection raw) throws SQLException {
    return PgDialect.of(raw);
  }
}
