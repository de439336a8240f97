package dev.cipolla.ddl;

import dev.cipolla.error.Errors;
import dev.cipolla.exec.Result;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** DROP TABLE. */
final class DropTables {
  private DropTables() {}

  static Result run(Request request) throws SQLException {
    Tokens tokens = request.tokens;
    DdlContext ddl = request.ddl;
    tokens.accept("IF", "EXISTS");
    List<String> names = new ArrayList<>();
    do {
      names.add(ddl.tableName(tokens));
    } while (tokens.accept(","));
    boolean cascade = tokens.at("CASCADE") && tokens.syntax().has(Feature.DROP_CASCADES);
    if (names.stream().anyMatch(Names::isCatalogTable)) {
      throw Errors.refusal(
          "to drop its catalog, which holds the keys to the data",
          "Drop the database to start afresh.");
    } else if (names.stream().noneMatch(name -> ddl.schema().table(name).isPresent())) {
      return request.forward();
    }
    return request.change(
        bench -> {
          Schema next = bench.schema();
          Table witness = null;
          for (String name : names) {
            request.requireIdle(name);
            witness = next.table(name).orElse(witness);
            next = cascade ? withoutDependents(ddl, next.without(name), name) : next.without(name);
          }
          if (witness == null) {
            return request.forward();
          }
          bench.run(next, witness, false, request.shape.text());
          return Result.Count.NONE;
        });
  }

  /** What CASCADE takes along: the foreign keys to a table, and the views on it. */
  private static Schema withoutDependents(DdlContext ddl, Schema schema, String name)
      throws SQLException {
    Schema next =
        schema.withTables(
            schema.tables().stream()
                .map(
                    table ->
                        table.withForeignKeys(
                            table.foreignKeys().stream()
                                .filter(key -> !key.parent().equals(name))
                                .toList()))
                .toList());
    for (View view : schema.views()) {
      if (Views.sources(view.sql(), ddl.dialect).contains(name.toLowerCase(Locale.ROOT))) {
        next = withoutDependents(ddl, next.withView(view.name(), null), view.name());
      }
    }
    return next;
  }
}
