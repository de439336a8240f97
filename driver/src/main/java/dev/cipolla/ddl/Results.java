package dev.cipolla.ddl;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Listings;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Result;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Small results that are held in memory. */
final class Results {
  private static final SqlType TEXT = SqlType.text(Kind.VARCHAR, 1024, "utf8mb4_0900_ai_ci");

  private Results() {}

  static Result of(Listings.Listing listing) {
    List<ResultColumn> columns =
        listing.labels().stream()
            .map(
                label ->
                    new ResultColumn(
                        label, listing.numbers().getOrDefault(label, TEXT), true, null, false))
            .toList();
    return new Result.Rows(columns, new ListCursor(listing.rows().iterator()));
  }

  /** The answer to a SHOW or to table maintenance. */
  static Result copy(ResultSet results, Dialect dialect) throws SQLException {
    ResultSetMetaData meta = results.getMetaData();
    List<String> labels = new ArrayList<>();
    Map<String, SqlType> typed = new HashMap<>();
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      labels.add(meta.getColumnLabel(i));
      SqlType type = dialect.schemas().type(meta.getColumnTypeName(i), null);
      if (type.kind().isInteger()
          || type.kind() == Kind.DATETIME
          || type.kind() == Kind.TIMESTAMP) {
        typed.put(meta.getColumnLabel(i), type);
      }
    }
    List<List<@Nullable Object>> rows = new ArrayList<>();
    while (results.next()) {
      List<@Nullable Object> row = new ArrayList<>();
      for (String label : labels) {
        SqlType type = typed.get(label);
        row.add(
            type == null
                ? results.getString(row.size() + 1)
                : dialect.read(results, row.size() + 1, type));
      }
      rows.add(row);
    }
    return of(new Listings.Listing(labels, typed, rows));
  }

  private static final class ListCursor implements Cursor {
    private final Iterator<List<@Nullable Object>> rows;
    private List<@Nullable Object> row = List.of();

    ListCursor(Iterator<List<@Nullable Object>> rows) {
      this.rows = rows;
    }

    @Override
    public boolean next() {
      boolean more = rows.hasNext();
      row = more ? rows.next() : List.of();
      return more;
    }

    @Override
    public @Nullable Object get(int index) {
      return row.get(index);
    }

    @Override
    public void close() {
      row = List.of();
    }
  }
}
