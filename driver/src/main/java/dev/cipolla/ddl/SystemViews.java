package dev.cipolla.ddl;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.dialect.SystemView;
import dev.cipolla.dialect.SystemViewSql;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.CorrectedView;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes information_schema show the application's definitions. A corrected view is a derived table
 * on the server, so that a query may use any of the server's functions on it. An instance serves
 * one connection.
 */
public final class SystemViews {
  private boolean listing;

  /** Nothing for any other table, and for a system view that is right as the server has it. */
  public Optional<CorrectedView> find(
      Runner runner, Catalog catalog, @Nullable String database, String name) throws SQLException {
    // Listing a view's columns plans its query, which may itself read a system view.
    if (listing || !SystemView.DATABASE.equalsIgnoreCase(database)) {
      return Optional.empty();
    }
    listing = true;
    try {
      return correct(new DdlContext(runner, catalog::schema, false), name, column -> true, null);
    } finally {
      listing = false;
    }
  }

  /** With a {@code table}, only the rows about that table have to be right. */
  static Optional<CorrectedView> correct(
      DdlContext ddl, String name, Predicate<String> wanted, @Nullable String table)
      throws SQLException {
    SystemView.Part part = SystemView.Part.named(name).orElse(null);
    String database = ddl.schemas.database(ddl.raw);
    if (part == null || database == null || ddl.schemas.listings().isEmpty()) {
      return Optional.empty();
    }
    SystemViewSql sql = ddl.schemas.listings().orElseThrow().systemViews();
    List<Column> columns = new ArrayList<>(sql.columns(ddl.raw, part.view(), ddl.schemas));
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    columns.removeIf(
        column -> !column.name().equals(SystemView.ROW) && !wanted.test(column.name()));
    SchemaRows logical =
        new SchemaRows(
            ddl,
            table == null || !part.view().isByTable()
                ? part
                : new SystemView.Part(part.view(), table),
            database);
    Map<String, Map<Long, String>> withheld = new HashMap<>();
    for (Column column : columns) {
      for (int i = 0; i < logical.rows.size(); i++) {
        if (logical.rows.get(i).get(column.name()) instanceof SchemaRows.Withheld cell) {
          withheld
              .computeIfAbsent(column.name(), key -> new HashMap<>())
              .put((long) i, cell.text());
        }
      }
    }
    return Optional.of(
        new CorrectedView(
            Table.of(name, columns.stream().map(SystemViews::computable).toList()),
            sql.derivedTable(part, database, columns, logical.replaced, logical.rows),
            SystemView.ROW,
            withheld));
  }

  /** The column as the derived table has it, in a collation that the driver can compute with. */
  private static Column computable(Column column) {
    SqlType type = column.type();
    if (type.kind().isText() && type.collation() != null) {
      Kind kind = type.members().isEmpty() ? type.kind() : Kind.VARCHAR;
      String collation = Objects.requireNonNull(type.collation());
      type = SqlType.text(kind, type.length(), collation.replace("_tolower_", "_general_"));
    }
    return Column.plain(column.name(), type, true, "").withInvisible(column.invisible());
  }
}
