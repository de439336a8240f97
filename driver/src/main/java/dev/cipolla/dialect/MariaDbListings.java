package dev.cipolla.dialect;

import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The results of MariaDB's SHOW statements. */
final class MariaDbListings extends Listings {
  MariaDbListings(DdlWriter writer) {
    super(writer);
  }

  @Override
  String typeText(SqlType type) {
    return MariaDbDdl.typeText(type);
  }

  @Override
  @Nullable String collation(SqlType type) {
    return MariaDbDdl.collation(type);
  }

  @Override
  String shownDefault(Column column) throws SQLException {
    String sql = Objects.requireNonNull(column.defaultSql());
    if (MariaDbDdl.isNow(sql)) {
      return MariaDbDdl.now(column.type());
    }
    boolean large = column.type().kind() == Kind.TEXT || column.type().kind() == Kind.BLOB;
    return sql.startsWith("'") && !large ? Tokens.of(sql, MySqlSchemas.SHOWN).string() : sql;
  }

  @Override
  String extra(Column column) {
    String stamp = column.stampsUpdates() ? "on update " + MariaDbDdl.now(column.type()) : "";
    return !column.invisible() ? stamp : stamp.isEmpty() ? "INVISIBLE" : stamp + ", INVISIBLE";
  }

  /** In place of Visible and Expression there is one column, Ignored. */
  @Override
  public Listing indexes(Connection raw, Table table) throws SQLException {
    Listing listing = super.indexes(raw, table);
    int last = listing.labels().indexOf("Visible");
    List<String> labels = new ArrayList<>(listing.labels().subList(0, last));
    labels.add("Ignored");
    Map<String, SqlType> numbers = new HashMap<>(listing.numbers());
    numbers.put("Non_unique", SqlType.BIGINT);
    return new Listing(
        labels, numbers, listing.rows().stream().map(row -> row.subList(0, last + 1)).toList());
  }

  @Override
  String usualVisibility() {
    return "NO";
  }
}
