package dev.cipolla.ddl;

import dev.cipolla.dialect.Listings;
import dev.cipolla.dialect.Sql;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Rows;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * SHOW and DESCRIBE of an encrypted temporary table, which information_schema does not list. The
 * server describes an empty plain table of the same shape.
 */
final class TemporaryListing {
  private static final String TWIN = "cipolla_shown";

  private TemporaryListing() {}

  /** Null for a statement that looks after the table. */
  static @Nullable Result of(Request request, Table table) throws SQLException {
    Tokens in = request.shape.tokens();
    DdlContext ddl = request.ddl;
    if (in.at("SHOW", "CREATE", "TABLE")) {
      String sql = ddl.schemas.writer().show(Defaults.shown(ddl, ddl.current(table))).get(0);
      List<@Nullable Object> row =
          List.of(table.name(), sql.replaceFirst("CREATE", "CREATE TEMPORARY"));
      return Results.of(
          new Listings.Listing(List.of("Table", "Create Table"), Map.of(), List.of(row)));
    } else if (!in.acceptAny("SHOW", "DESCRIBE", "DESC", "EXPLAIN")) {
      return null;
    }
    while (!in.atEnd()
        && !(in.peek().isName()
            && in.peek().text().equalsIgnoreCase(table.name())
            && !in.peek(1).is("."))) {
      in.next();
    }
    int name = in.position();
    while (!in.atEnd()) {
      in.next();
    }
    String sql = in.source(0, name) + " " + TWIN + " " + in.source(name + 1, in.position());
    Sql.execute(
        ddl.raw,
        ddl.schemas.writer().show(twin(table)).get(0).replaceFirst("CREATE", "CREATE TEMPORARY"));
    try {
      return mended(
          (Result.Rows) request.runner.send(sql, request.parameters, request.control).get(0),
          table,
          in.syntax().standard());
    } finally {
      Sql.execute(ddl.raw, "DROP TEMPORARY TABLE " + TWIN);
    }
  }

  /** It has none of the constants that may be protected values. */
  private static Table twin(Table table) {
    Table plain = TemporaryTables.asPlain(table);
    for (Column column : table.declared().columns()) {
      if (column.isProtected() && !column.stampsUpdates()) {
        plain =
            plain.withColumn(
                plain.column(column.name()).orElseThrow().withDefault(null).withDefinition(""));
      }
    }
    return plain.withName(TWIN).withConstraints(List.of());
  }

  private static Result mended(Result.Rows shown, Table table, Syntax syntax) throws SQLException {
    List<String> labels = shown.columns().stream().map(ResultColumn::label).toList();
    List<@Nullable Object[]> rows = new ArrayList<>();
    try (Cursor cursor = shown.cursor()) {
      while (cursor.next()) {
        @Nullable Object[] row = new Object[labels.size()];
        for (int i = 0; i < row.length; i++) {
          row[i] = labels.get(i).equals("Table") ? table.name() : cursor.get(i);
        }
        Column column =
            labels.contains("Default") ? table.column(String.valueOf(row[0])).orElse(null) : null;
        String usual = column != null && column.isProtected() ? column.defaultSql() : null;
        if (usual != null) {
          Token first = Tokens.of(usual, syntax).peek();
          row[labels.indexOf("Default")] =
              first.is("NULL") ? null : first.kind() == Token.Kind.STRING ? first.text() : usual;
        }
        rows.add(row);
      }
    }
    return new Result.Rows(shown.columns(), new Rows(rows));
  }
}
