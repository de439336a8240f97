package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.DdlWriter;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where MariaDB words a definition in its own way. */
final class MariaDbListings extends MySqlListings {
  MariaDbListings(DdlWriter writer) {
    super(writer);
  }

  @Override
  public String typeText(SqlType type) {
    return MariaDbDdl.typeText(type.kind() == Kind.OPAQUE ? SqlType.NULL : type);
  }

  @Override
  @Nullable String collation(SqlType type) {
    return MariaDbDdl.collation(type);
  }

  @Override
  public @Nullable Object shownDefault(Map<String, Object> listed) throws SQLException {
    if (!(listed.get("COLUMN_DEFAULT") instanceof String sql) || sql.equals("NULL")) {
      return null;
    }
    boolean large = String.valueOf(listed.get("DATA_TYPE")).matches(".*(text|blob)");
    return sql.startsWith("'") && !large ? Tokens.of(sql, MySqlSchemas.SHOWN).string() : sql;
  }

  @Override
  public String shownDefault(Column column) throws SQLException {
    String sql = Objects.requireNonNull(column.defaultSql());
    if (MariaDbDdl.isNow(sql)) {
      return MariaDbDdl.now(column.type());
    }
    boolean large = column.type().kind() == Kind.TEXT || column.type().kind() == Kind.BLOB;
    return sql.startsWith("'") && !large ? Tokens.of(sql, MySqlSchemas.SHOWN).string() : sql;
  }

  @Override
  public String extra(Column column) {
    String stamp =
        column.stampsUpdates() ? "on update " + MariaDbDdl.now(column.type()) : generated(column);
    return !column.invisible() ? stamp : stamp.isEmpty() ? "INVISIBLE" : stamp + ", INVISIBLE";
  }

  @Override
  String indexVisibility() {
    return "Ignored";
  }

  @Override
  String moreTableStatus() {
    return ",Max_index_length,Temporary";
  }

  @Override
  public String systemLabel(String written) {
    return written;
  }

  /** A JSON column is text with a CHECK. */
  @Override
  public List<Table.Check> localChecks(Table table) {
    List<Table.Check> checks = new ArrayList<>(super.localChecks(table));
    for (Column column : table.columns()) {
      if (column.isProtected()
          && column.type().kind() == Kind.JSON
          && checks.stream().noneMatch(check -> column.isNamed(check.name()))) {
        String sql = "json_valid(" + MySqlSchemas.quote(column.name()) + ")";
        checks.add(new Table.Check(column.name(), sql, true, true));
      }
    }
    return checks;
  }

  @Override
  public String checkClause(Table.Check check) {
    return check.sql();
  }

  @Override
  public Optional<Map<String, Object>> partitionOfView() {
    return Optional.empty();
  }

  @Override
  public Map<String, Object> columnOfView() {
    return Map.of("COLUMN_KEY", "", "PRIVILEGES", ALL_PRIVILEGES, "IS_GENERATED", "NEVER");
  }

  /** It is an expression: text has quotes, and NULL is a word. */
  @Override
  public @Nullable String listedDefault(Column column) throws SQLException {
    String sql = column.defaultSql();
    if (sql == null) {
      return column.nullable() ? "NULL" : null;
    }
    return sql.startsWith("'") ? sql : shownDefault(column);
  }
}
