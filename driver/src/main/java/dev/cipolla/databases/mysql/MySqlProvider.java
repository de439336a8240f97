package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Opens {@link MySqlDialect}. */
public final class MySqlProvider implements Dialect.Provider {
  @Override
  public List<String> products() {
    return List.of("MySQL", "MariaDB");
  }

  @Override
  public Dialect open(Connection raw) throws SQLException {
    return MySqlDialect.of(raw);
  }
}
