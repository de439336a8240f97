package dev.cipolla.ddl;

import dev.cipolla.dialect.Listings;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Result;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** SHOW and DESCRIBE, in logical terms. */
final class Shows {
  private Shows() {}

  static Result show(Request request) throws SQLException {
    Tokens tokens = request.tokens;
    Site site = request.site;
    if (tokens.accept("CREATE")) {
      return create(request);
    }
    tokens.accept("EXTENDED");
    boolean full = tokens.accept("FULL");
    if (tokens.accept("TABLES")) {
      String database = String.valueOf(site.schemas.database(site.raw));
      boolean other =
          tokens.acceptAny("FROM", "IN")
              && !site.dialect
                  .foldTableName(tokens.identifier())
                  .equals(site.dialect.foldTableName(database));
      Optional<Listings> listings = site.schemas.listings();
      return other || listings.isEmpty() || tokens.at("WHERE")
          ? request.forward()
          : Results.of(
              listings.get().tables(site.raw, database, site.schema(), full, pattern(tokens)));
    }
    boolean indexes = tokens.acceptAny("INDEX", "INDEXES", "KEYS");
    if (!(indexes || tokens.acceptAny("COLUMNS", "FIELDS")) || !tokens.acceptAny("FROM", "IN")) {
      return request.forward();
    }
    String name = site.tableName(tokens);
    if (tokens.acceptAny("FROM", "IN")) {
      name = site.local(tokens.identifier() + "." + name);
    }
    Optional<Table> table = logical(site, name);
    if (table.isEmpty()) {
      return request.forward();
    }
    String pattern = pattern(tokens);
    boolean onServer = table.get().isProtected();
    return Results.of(
        indexes && onServer
            ? listings(site).indexes(site.raw, table.get())
            : listings(site).columns(site.raw, table.get(), onServer, full, pattern));
  }

  static Result describe(Request request) throws SQLException {
    Tokens tokens = request.tokens;
    if (!tokens.atIdentifier() || tokens.peek(1).is("=")) {
      throw Errors.refusal("EXPLAIN of a statement on protected tables", "Use 'cipolla explain'.");
    }
    Optional<Table> table = logical(request.site, request.site.tableName(tokens));
    String pattern = tokens.atEnd() ? null : tokens.next().text();
    tokens.expectEnd();
    return table.isEmpty()
        ? request.forward()
        : Results.of(
            listings(request.site)
                .columns(request.site.raw, table.get(), table.get().isProtected(), false, pattern));
  }

  private static Result create(Request request) throws SQLException {
    Site site = request.site;
    if (request.tokens.accept("PROCEDURE")) {
      Optional<Procedure> procedure = site.schema().procedure(Routines.name(site, request.tokens));
      String modes = String.join(",", new TreeSet<>(request.runner.environment().modes()));
      return procedure.isEmpty()
          ? request.forward()
          : Results.of(listings(site).createProcedure(procedure.get(), modes));
    }
    boolean asksForTable = request.tokens.accept("TABLE");
    if (!asksForTable && !request.tokens.accept("VIEW")) {
      return request.forward();
    }
    String name = site.tableName(request.tokens);
    Optional<View> view = site.schema().view(name);
    Optional<Table> table = site.schema().table(name);
    if (view.isPresent()) {
      return Results.of(
          listings(site).createView(name, Views.definition(view.get(), site.dialect)));
    }
    return table.isEmpty() || !asksForTable
        ? request.forward()
        : Results.of(listings(site).createTable(Defaults.shown(site, site.current(table.get()))));
  }

  /** A protected table, or a view of the catalog with the columns of its query. */
  private static Optional<Table> logical(Site site, String name) throws SQLException {
    Optional<Table> table = site.schema().table(name);
    if (table.isPresent()) {
      return Optional.of(Defaults.shown(site, site.current(table.get())));
    } else if (site.schema().view(name).isEmpty()) {
      return Optional.empty();
    }
    List<Column> columns = new ArrayList<>();
    String query = "SELECT * FROM " + site.dialect.quote(name);
    for (ResultColumn column : new Stars(site.runner, query).describe(query)) {
      columns.add(Site.columnFor(column));
    }
    return Optional.of(Table.of(name, columns));
  }

  private static @Nullable String pattern(Tokens tokens) throws SQLException {
    if (tokens.at("WHERE")) {
      throw tokens.unsupported("WHERE after SHOW");
    }
    String pattern = tokens.accept("LIKE") ? tokens.string() : null;
    tokens.expectEnd();
    return pattern;
  }

  private static Listings listings(Site site) throws SQLException {
    return site.schemas
        .listings()
        .orElseThrow(
            () ->
                Errors.refusal(
                    "SHOW on a protected table of this database", "Use DatabaseMetaData."));
  }
}
