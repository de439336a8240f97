package dev.cipolla.databases.h2;

import dev.cipolla.admin.BulkIo;
import dev.cipolla.admin.StandardBulkIo;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/** H2 streams only when told to, and guards its identity columns. */
public final class H2BulkIo extends StandardBulkIo {
  private H2BulkIo(Dialect dialect) {
    super(dialect);
  }

  @Override
  public void configure(Connection raw) throws SQLException {
    Sql.execute(raw, "SET LAZY_QUERY_EXECUTION TRUE");
  }

  @Override
  public String valuesClause() {
    return " OVERRIDING SYSTEM VALUE VALUES ";
  }

  /** The service that opens it. */
  public static final class Service implements BulkIo.Provider {
    @Override
    public boolean serves(String product) {
      return product.equals("H2");
    }

    @Override
    public BulkIo open(Dialect dialect) {
      return new H2BulkIo(dialect);
    }
  }
}
