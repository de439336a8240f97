package dev.cipolla.databases.oracle;

import dev.cipolla.admin.BulkIo;
import dev.cipolla.admin.StandardBulkIo;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies tables between Oracle schemas. */
public final class OracleCopies extends StandardBulkIo {
  private final Dialect dialect;

  private OracleCopies(Dialect dialect) {
    super(dialect);
    this.dialect = dialect;
  }

  /** Serves Oracle itself. */
  public static final class Service implements BulkIo.Provider {
    @Override
    public boolean serves(String product) {
      return product.equals("Oracle");
    }

    @Override
    public BulkIo open(Dialect dialect) {
      return new OracleCopies(dialect);
    }
  }

  @Override
  public @Nullable Object read(ResultSet rows, int index, SqlType type) throws SQLException {
    return dialect.read(rows, index, type);
  }

  @Override
  public Object comparable(Object value, SqlType type) {
    return value instanceof OracleValue own ? own.canonical() : value;
  }

  /** As a NUMBER, a floating-point value would lose its infinities and its extremes. */
  @Override
  public void bind(PreparedStatement insert, int index, @Nullable Object value, SqlType type)
      throws SQLException {
    if (value instanceof Double || value instanceof Float) {
      insert.setObject(
          index,
          value,
          value instanceof Float ? OracleValue.BINARY_FLOAT : OracleValue.BINARY_DOUBLE);
    } else {
      dialect.bind(insert, index, value);
    }
  }

  /** Their definitions hold schedules and preferences that the dictionary does not give whole. */
  @Override
  public List<String> uncopied(Connection raw) throws SQLException {
    String owner = OracleSchemas.schema(raw);
    return Sql.column(
        raw,
        "SELECT 'the materialized view ' || mview_name FROM all_mviews WHERE owner = ?"
            + " UNION ALL SELECT 'the materialized view log ' || log_table FROM all_mview_logs WHERE log_owner = ?"
            + " UNION ALL SELECT 'the external table ' || table_name FROM all_external_tables WHERE owner = ?"
            + " UNION ALL SELECT 'the domain index ' || index_name FROM all_indexes WHERE table_owner = ? AND index_type LIKE '%DOMAIN' ORDER BY 1",
        owner,
        owner,
        owner,
        owner);
  }
}
