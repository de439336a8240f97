package dev.cipolla.ddl;

import dev.cipolla.dialect.Listings;
import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Rows;
import dev.cipolla.routine.Signature;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Programs;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** SHOW and DESCRIBE, in logical terms. */
final class Shows {
  private Shows() {}

  static Result show(Request request) throws SQLException {
    Tokens tokens = request.tokens;
    DdlContext ddl = request.ddl;
    if (tokens.accept("CREATE")) {
      return create(request);
    }
    tokens.accept("EXTENDED");
    boolean full = tokens.accept("FULL");
    if (tokens.at("TRIGGERS")) {
      return withBodies(request, name -> ddl.schema().programs().trigger(name).map(Trigger::body));
    }
    boolean status = tokens.accept("TABLE", "STATUS");
    if (status || tokens.accept("TABLES")) {
      String database = String.valueOf(ddl.schemas.database(ddl.raw));
      boolean other =
          tokens.acceptAny("FROM", "IN")
              && !ddl.dialect
                  .foldTableName(tokens.identifier())
                  .equals(ddl.dialect.foldTableName(database));
      if (other || ddl.schemas.listings().isEmpty()) {
        return request.forward();
      }
      boolean folds = ddl.dialect.foldTableName("A").equals("a");
      Listings.Show show =
          status ? listings(ddl).tableStatus(folds) : listings(ddl).tables(database, full, folds);
      List<String> labels = new ArrayList<>(show.sources().keySet());
      if (!status && tokens.at("LIKE")) {
        labels.set(0, labels.get(0) + " (" + tokens.peek(1).text() + ")");
      }
      return query(request, show.sql(labels, condition(tokens, show)));
    }
    boolean indexes = tokens.acceptAny("INDEX", "INDEXES", "KEYS");
    if (!(indexes || tokens.acceptAny("COLUMNS", "FIELDS")) || !tokens.acceptAny("FROM", "IN")) {
      return request.forward();
    }
    String name = ddl.tableName(tokens);
    if (tokens.acceptAny("FROM", "IN")) {
      name = ddl.local(tokens.identifier() + "." + name);
    }
    if (!isInCatalog(ddl, name)) {
      return request.forward();
    }
    Listings.Show show = indexes ? listings(ddl).indexes(name) : listings(ddl).columns(name, full);
    return query(request, show.sql(List.copyOf(show.sources().keySet()), condition(tokens, show)));
  }

  static Result describe(Request request) throws SQLException {
    Tokens tokens = request.tokens;
    if (!tokens.atIdentifier() || tokens.peek(1).is("=")) {
      throw Errors.refusal("EXPLAIN of a statement on protected tables", "Use 'cipolla explain'.");
    }
    String name = request.ddl.tableName(tokens);
    String pattern = tokens.atEnd() ? "%" : tokens.next().text();
    tokens.expectEnd();
    if (!isInCatalog(request.ddl, name)) {
      return request.forward();
    }
    Listings.Show show = listings(request.ddl).columns(name, false);
    String condition = show.like(SqlText.string(pattern, tokens.syntax()));
    return query(request, show.sql(List.copyOf(show.sources().keySet()), condition));
  }

  private static boolean isInCatalog(DdlContext ddl, String name) {
    return ddl.schema().table(name).isPresent() || ddl.schema().view(name).isPresent();
  }

  private static Result query(Request request, String sql) throws SQLException {
    return request.runner.run(sql, request.parameters, request.control).get(0);
  }

  private static String condition(Tokens tokens, Listings.Show show) throws SQLException {
    String condition =
        tokens.accept("LIKE")
            ? show.like(tokens.until(";"))
            : tokens.accept("WHERE") ? tokens.until(";") : "TRUE";
    tokens.expectEnd();
    return condition;
  }

  private static Result create(Request request) throws SQLException {
    DdlContext ddl = request.ddl;
    Programs programs = ddl.schema().programs();
    if (request.tokens.accept("TRIGGER")) {
      return withBodies(request, name -> programs.trigger(name).map(Trigger::body));
    } else if (request.tokens.accept("FUNCTION")) {
      Optional<Procedure> function = programs.function(Routines.name(ddl, request.tokens));
      Optional<String> body =
          function.isEmpty()
              ? Optional.empty()
              : Optional.of(Signature.body(function.get(), ddl.dialect.syntax()));
      return withBodies(request, name -> body);
    } else if (request.tokens.accept("PROCEDURE")) {
      Optional<Procedure> procedure = ddl.schema().procedure(Routines.name(ddl, request.tokens));
      if (procedure.isEmpty()) {
        return request.forward();
      }
      Listings listings = listings(ddl);
      Procedure.Settings own = procedure.get().settings();
      return Results.of(
          listings.createProcedure(
              procedure.get().name(),
              Routines.definition(procedure.get(), ddl.dialect.syntax()),
              own != null ? own : ddl.schemas.routines(ddl.raw).orElseThrow().settingsOfSession(),
              String.valueOf(ddl.schemas.collation(ddl.raw, null, null, null))));
    }
    boolean asksForTable = request.tokens.accept("TABLE");
    if (!asksForTable && !request.tokens.accept("VIEW")) {
      return request.forward();
    }
    String name = ddl.tableName(request.tokens);
    Optional<View> view = ddl.schema().view(name);
    Optional<Table> table = ddl.schema().table(name);
    if (view.isPresent()) {
      return Results.of(listings(ddl).createView(name, Views.definition(view.get(), ddl.dialect)));
    }
    return table.isEmpty() || !asksForTable
        ? request.forward()
        : Results.of(listings(ddl).createTable(Defaults.shown(ddl, ddl.current(table.get()))));
  }

  /**
   * The server's answer, in which each stand-in has the body for the name in its row's first cell.
   */
  private static Result withBodies(Request request, Function<String, Optional<String>> bodies)
      throws SQLException {
    Result shown = request.forward();
    ServerRoutines server = request.ddl.schemas.routines(request.ddl.raw).orElse(null);
    if (server == null || !(shown instanceof Result.Rows table)) {
      return shown;
    }
    List<@Nullable Object[]> rows = new ArrayList<>();
    try (Cursor cursor = table.cursor()) {
      while (cursor.next()) {
        Optional<String> body = bodies.apply(String.valueOf(cursor.get(0)));
        @Nullable Object[] row = new Object[table.columns().size()];
        for (int i = 0; i < row.length; i++) {
          Object cell = cursor.get(i);
          row[i] =
              cell instanceof String text && body.isPresent()
                  ? server.withBody(text, body.get())
                  : cell;
        }
        rows.add(row);
      }
    }
    return new Result.Rows(table.columns(), new Rows(rows));
  }

  private static Listings listings(DdlContext ddl) throws SQLException {
    return ddl.schemas
        .listings()
        .orElseThrow(
            () ->
                Errors.refusal(
                    "SHOW on a protected table of this database", "Use DatabaseMetaData."));
  }
}
