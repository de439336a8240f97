package dev.cipolla.ddl;

import dev.cipolla.change.Workbench;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Result;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Programs;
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
    } else if (names.stream()
        .noneMatch(
            name ->
                ddl.schema().table(name).isPresent()
                    || !ddl.schema().programs().triggersOf(name).isEmpty())) {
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
            next = next.withPrograms(next.programs().withTriggers(name, List.of()));
          }
          if (witness == null) {
            try (ChangeSupport.Scope unused = () -> forgetTriggers(ddl, bench, names)) {
              return request.forward();
            }
          }
          bench.run(next, witness, false, request.shape.text());
          return Result.Count.NONE;
        });
  }

  /** A statement that fails may still have dropped some of its tables. */
  private static void forgetTriggers(DdlContext ddl, Workbench bench, List<String> tables)
      throws SQLException {
    Programs programs = bench.schema().programs();
    for (String table : tables) {
      programs = ddl.find(table).isPresent() ? programs : programs.withTriggers(table, List.of());
    }
    if (!programs.equals(bench.schema().programs())) {
      bench.editor().write(bench.schema().withPrograms(programs));
    }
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
