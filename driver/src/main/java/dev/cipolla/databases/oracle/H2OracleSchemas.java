package dev.cipolla.databases.oracle;

import dev.cipolla.databases.h2.H2Schemas;
import dev.cipolla.databases.h2.H2Types;
import dev.cipolla.dialect.DdlWriter;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tables of H2 in its Oracle mode. Those that the driver defines are written as for Oracle. */
final class H2OracleSchemas extends H2Schemas {
  /** H2 keeps its own integers, measures text in characters, and reports types by its own names. */
  @Override
  public SqlType type(String text, @Nullable String collation) {
    SqlType own = H2Types.parse(text);
    if (own.kind().isInteger()) {
      return own;
    } else if (own.kind() == Kind.CHAR || own.kind() == Kind.VARCHAR) {
      return OracleTypes.inCharacters(OracleTypes.parse(text));
    }
    String name = text.toUpperCase(Locale.ROOT);
    return OracleTypes.parse(
        switch (name) {
          case "DECFLOAT(40)" -> "NUMBER";
          case "TIMESTAMP(0)" -> "DATE";
          case "CHARACTER LARGE OBJECT" -> "CLOB";
          case "BINARY LARGE OBJECT" -> "BLOB";
          default -> name.replace("BINARY VARYING", "RAW");
        });
  }

  /** As on Oracle, a key stands for the index of its name. */
  @Override
  public Optional<Table> describe(Connection raw, @Nullable String database, String name)
      throws SQLException {
    Set<String> seen = new HashSet<>();
    return super.describe(raw, database, name)
        .map(
            table ->
                table.withIndexes(
                    table.indexes().stream().filter(index -> seen.add(index.name())).toList()));
  }

  @Override
  public void validate(Column column) throws SQLException {
    OracleSchemas.requireStorable(column);
  }

  @Override
  public DdlWriter writer() {
    return new OracleDdl(true);
  }

  @Override
  public void installSums(Connection raw) {
    // As on Oracle, the driver adds.
  }

  @Override
  public String viewsQuery() {
    return OracleSchemas.VIEWS_QUERY;
  }

  @Override
  public boolean keysAdoptIndexes() {
    return true;
  }
}
