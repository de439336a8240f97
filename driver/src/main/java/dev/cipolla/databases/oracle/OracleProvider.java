package dev.cipolla.databases.oracle;

import dev.cipolla.dialect.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Opens {@link OracleDialect}. */
public final class OracleProvider implements Dialect.Provider {
  @Override
  public List<String> products() {
    return List.of("Oracle");
  }

  @Override
  public Dialect open(Connection raw) throws SQLException {
    return OracleDialect.of(raw);
  }
}
