package dev.cipolla.dialect;

import dev.cipolla.schema.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a database describes and defines tables. */
public interface SchemaDialect {
  /** A plain table or view on the server, temporary ones included, with its columns and indexes. */
  Optional<Table> describe(Connection raw, @Nullable String database, String name)
      throws SQLException;
}
