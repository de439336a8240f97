package dev.cipolla.ddl;

import dev.cipolla.change.Workbench;
import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Runner;
import dev.cipolla.routine.OwnSettings;
import dev.cipolla.routine.Procedures;
import dev.cipolla.routine.Signature;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** The views and routines on the server that name a column which is about to be protected. */
final class Dependents {
  private final List<SchemaObject> adopted = new ArrayList<>();
  private final Map<String, List<String>> grants = new HashMap<>();
  private final DdlContext ddl;
  private Schema future;

  /** Refuses if one of them can run neither on the server nor in the driver. */
  Dependents(Runner runner, Schema target) throws SQLException {
    future = target;
    ddl = new DdlContext(runner, () -> Objects.requireNonNull(future), false);
    ServerRoutines server = ddl.schemas.routines(ddl.raw).orElse(null);
    for (SchemaObject object : ddl.schemas.objects(ddl.raw)) {
      if (object.kind().isPartOfTable() || Routines.obstacle(ddl, object).isEmpty()) {
        continue;
      }
      switch (object.kind()) {
        case VIEW -> {
          if (server != null && server.hasGrants(object.name())) {
            throw Errors.refusal(
                "to move the "
                    + object
                    + " into the catalog, where its grants would no longer count",
                "Revoke them, and grant its users the tables that it reads.");
          }
          Tokens tokens = Tokens.of(object.sql(), ddl.dialect.syntax());
          Definitions.modifiers(tokens);
          tokens.next();
          String name = ddl.tableName(tokens);
          future =
              future.withView(name, Views.design(ddl, future.withView(name, null), name, tokens));
        }
        case PROCEDURE -> {
          Procedure.Settings own =
              server == null ? null : server.settingsOf(object.name()).orElse(null);
          if (server != null) {
            grants.put(object.name(), server.grantsOf(object.name()));
          }
          try (OwnSettings unused = new OwnSettings(runner, own)) {
            Procedures.validate(ddl.planning(future), object.sql());
          }
          future =
              future.withProcedure(object.name(), new Procedure(object.name(), object.sql(), own));
        }
        default ->
            Routines.requireNoObstacle(ddl, "to keep the " + object + ", which", object.sql());
      }
      adopted.add(object);
    }
  }

  /**
   * Refuses DDL that gives a table protected columns which an object on the server already names.
   * Its callers would go on sending their values in the clear.
   */
  static void requireNone(Runner runner, Schema future, String table) throws SQLException {
    DdlContext ddl = new DdlContext(runner, () -> future, false);
    Pattern name = Pattern.compile("(?iu)(?<![\\w$])" + Pattern.quote(table) + "(?![\\w$])");
    for (SchemaObject object : ddl.schemas.programs(ddl.raw)) {
      if (name.matcher(object.sql()).find() && Routines.obstacle(ddl, object).isPresent()) {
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
      bench.editor().write(schema.withViews(future.views()).withProcedures(future.procedures()));
    }
    for (SchemaObject object : adopted) {
      Sql.execute(ddl.raw, ddl.schemas.writer().drop(object));
      List<String> held = grants.get(object.name());
      if (object.kind() == SchemaObject.Kind.PROCEDURE && held != null) {
        String standIn =
            ddl.schemas
                .routines(ddl.raw)
                .orElseThrow()
                .standIn(Signature.header(object.sql(), ddl.dialect.syntax()));
        create(ddl, future.procedure(object.name()).orElseThrow(), standIn, held);
      }
    }
  }

  /**
   * Creates a procedure or its stand-in on the server, with the settings and grants that it had.
   */
  private static void create(DdlContext ddl, Procedure procedure, String sql, List<String> grants)
      throws SQLException {
    try (OwnSettings unused = new OwnSettings(ddl.runner, procedure.settings())) {
      Sql.execute(ddl.raw, sql);
    }
    for (String grant : grants) {
      Sql.execute(ddl.raw, grant);
    }
  }

  /** Moves those that need the driver no more back to the server. */
  static void release(Runner runner, Workbench bench) throws SQLException {
    if (bench.schema().job() != null) {
      return;
    }
    DdlContext ddl = new DdlContext(runner, bench::schema, false);
    for (SchemaObject object : Inventory.inCatalog(bench.schema(), ddl.dialect)) {
      boolean isView = object.kind() == SchemaObject.Kind.VIEW;
      Schema next =
          isView
              ? bench.schema().withView(object.name(), null)
              : bench.schema().withProcedure(object.name(), null);
      DdlContext without = new DdlContext(runner, () -> next, false);
      if (!Views.readsProtected(without, object.sql())
          && Routines.obstacle(without, object.sql()).isEmpty()) {
        Optional<Procedure> procedure =
            isView ? Optional.empty() : bench.schema().procedure(object.name());
        Optional<ServerRoutines> server = ddl.schemas.routines(ddl.raw);
        List<String> held =
            server.isPresent() && procedure.map(Procedure::settings).isPresent()
                ? server.get().grantsOf(object.name())
                : List.of();
        Sql.execute(ddl.raw, ddl.schemas.writer().drop(object));
        if (procedure.isPresent()) {
          create(ddl, procedure.get(), object.sql(), held);
        } else {
          Sql.execute(ddl.raw, object.sql());
        }
        bench.editor().write(next);
      }
    }
  }
}
