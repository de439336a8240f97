package dev.cipolla.ddl;

import dev.cipolla.change.Workbench;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Runner;
import dev.cipolla.routine.Procedures;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** The views and routines on the server that name a column which is about to be protected. */
final class Dependents {
  private final List<SchemaObject> adopted = new ArrayList<>();
  private final Site site;
  private Schema future;

  /** Refuses if one of them can run neither on the server nor in the driver. */
  Dependents(Runner runner, Schema target) throws SQLException {
    future = target;
    site = new Site(runner, () -> Objects.requireNonNull(future), false);
    for (SchemaObject object : site.schemas.objects(site.raw)) {
      if (object.kind().isPartOfTable() || Routines.obstacle(site, object.sql()).isEmpty()) {
        continue;
      }
      switch (object.kind()) {
        case VIEW -> {
          Tokens tokens = Tokens.of(object.sql(), site.dialect.syntax());
          Definitions.modifiers(tokens);
          tokens.next();
          String name = site.tableName(tokens);
          future =
              future.withView(name, Views.design(site, future.withView(name, null), name, tokens));
        }
        case PROCEDURE -> {
          Procedures.validate(site.planning(future), object.sql());
          future = future.withProcedure(object.name(), new Procedure(object.name(), object.sql()));
        }
        default ->
            Routines.requireNoObstacle(site, "to keep the " + object + ", which", object.sql());
      }
      adopted.add(object);
    }
  }

  /**
   * Refuses DDL that gives a table protected columns which an object on the server already names.
   * Its callers would go on sending their values in the clear.
   */
  static void requireNone(Runner runner, Schema future, String table) throws SQLException {
    Site site = new Site(runner, () -> future, false);
    Pattern name = Pattern.compile("(?iu)(?<![\\w$])" + Pattern.quote(table) + "(?![\\w$])");
    for (SchemaObject object : site.schemas.programs(site.raw)) {
      if (name.matcher(object.sql()).find() && Routines.obstacle(site, object.sql()).isPresent()) {
        throw Errors.refusal(
            "to protect columns of " + table + " that the " + object + " uses on the server",
            "Drop it first, and create it again afterwards.");
      }
    }
  }

  List<SchemaObject> adopted() {
    return adopted;
  }

  /** Moves them into the catalog. A client that misses one on the server looks there. */
  void adopt(Workbench bench) throws SQLException {
    if (!adopted.isEmpty()) {
      Schema schema = bench.schema();
      bench
          .editor()
          .write(
              new Schema(
                  schema.policy(),
                  schema.tables(),
                  future.views(),
                  future.procedures(),
                  schema.job()));
    }
    for (SchemaObject object : adopted) {
      Sql.execute(site.raw, site.schemas.writer().drop(object));
    }
  }

  /** Moves those that need the driver no more back to the server. */
  static void release(Runner runner, Workbench bench) throws SQLException {
    if (bench.schema().job() != null) {
      return;
    }
    Site site = new Site(runner, bench::schema, false);
    for (SchemaObject object : Inventory.inCatalog(bench.schema(), site.dialect)) {
      boolean isView = object.kind() == SchemaObject.Kind.VIEW;
      Schema next =
          isView
              ? bench.schema().withView(object.name(), null)
              : bench.schema().withProcedure(object.name(), null);
      Site without = new Site(runner, () -> next, false);
      if (!Views.readsProtected(without, object.sql())
          && Routines.obstacle(without, object.sql()).isEmpty()) {
        Sql.execute(site.raw, site.schemas.writer().drop(object));
        Sql.execute(site.raw, object.sql());
        bench.editor().write(next);
      }
    }
  }
}
