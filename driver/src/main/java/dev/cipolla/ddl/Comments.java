package dev.cipolla.ddl;

import dev.cipolla.error.Errors;
import dev.cipolla.exec.Result;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.List;

/** COMMENT ON. The server has no column to hold the comment on a protected one. */
public final class Comments {
  private Comments() {}

  public static Result run(Request request) throws SQLException {
    Tokens tokens = request.tokens;
    if (tokens.accept("COMMENT", "ON", "VIEW")
        && request.ddl.schema().view(request.ddl.tableName(tokens)).isPresent()) {
      throw Errors.refusal(
          "a comment on a view over protected tables, which the server does not know",
          "Leave it out.");
    } else if (!tokens.accept("COMMENT", "ON", "COLUMN")) {
      return request.forward();
    }
    List<String> parts = tokens.qualifiedName();
    String name = parts.get(parts.size() - 1);
    String table = request.ddl.local(String.join(".", parts.subList(0, parts.size() - 1)));
    if (request
        .ddl
        .schema()
        .table(table)
        .flatMap(known -> known.column(name))
        .filter(Column::isProtected)
        .isEmpty()) {
      return request.forward();
    }
    tokens.expect("IS");
    String text = tokens.accept("NULL") ? "" : tokens.string();
    tokens.expectEnd();
    return request.change(
        bench -> {
          request.requireIdle(table);
          Table known = bench.schema().table(table).orElseThrow();
          Column old = known.column(name).orElseThrow();
          Column column =
              new Column(
                  old.name(),
                  old.nullable(),
                  old.defaultSql(),
                  old.stampsUpdates(),
                  old.autoIncrement(),
                  old.generated(),
                  old.invisible(),
                  old.storage(),
                  old.shadow(),
                  text,
                  old.definition());
          bench.editor().write(bench.schema().with(known.withColumn(column)));
          return Result.Count.NONE;
        });
  }
}
