package dev.cipolla.databases.h2;

import dev.cipolla.dialect.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Opens {@link H2Dialect}. */
public final class H2Provider implements Dialect.Provider {
  @Override
  public List<String> products() {
    return List.of("H2");
  }

  @Override
  public Dialect open(Connection raw) throws SQLException {
    return H2Dialect.of(raw);
  }
}
