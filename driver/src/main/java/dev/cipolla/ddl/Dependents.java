package dev.cipolla.ddl;

import dev.cipolla.change.Workbench;
import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Runner;
import dev.cipolla.routine.CatalogLogic;
import dev.cipolla.routine.OwnSettings;
import dev.cipolla.routine.Procedures;
import dev.cipolla.routine.Signature;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Programs;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.Trigger;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The views, routines and triggers on the server that need the driver under a schema to come: they
 * name a column that is about to be protected, or use something that moves into the catalog.
 */
final class Dependents {
  /** A change that has to ask the server. */
  interface ProgramsChange {
    Programs apply(Programs programs) throws SQLException;
  }

  private final List<SchemaObject> adopted = new ArrayList<>();
  private final Map<SchemaObject, List<String>> grants = new HashMap<>();
  private final DdlContext ddl;
  private final @Nullable ServerRoutines server;
  private Schema future;

  /** A unit that the schema to come has already, and that replaces its namesake on the server. */
  private @Nullable SchemaObject created;

  private Dependents(Runner runner, Schema target) throws SQLException {
    future = target;
    ddl = new DdlContext(runner, () -> Objects.requireNonNull(future), false);
    server = ddl.schemas.routines(ddl.raw).orElse(null);
  }

  /**
   * Refuses if one of them can run neither on the server nor in the driver.
   *
   * @param tables those whose triggers move in any case
   */
  static Dependents of(Runner runner, Schema target, Set<String> tables) throws SQLException {
    Dependents dependents = new Dependents(runner, target);
    dependents.find(tables);
    return dependents;
  }

  /**
   * The same for a new routine or trigger, which seldom has any. So it takes a quick look first.
   */
  static Dependents ofRoutine(Runner runner, Schema target, Set<String> tables)
      throws SQLException {
    Dependents dependents = new Dependents(runner, target);
    DdlContext present = new DdlContext(runner, runner.catalog()::schema, false);
    boolean any = false;
    for (String table : tables) {
      any |=
          Objects.requireNonNull(dependents.server).triggers().of(table).stream()
              .anyMatch(trigger -> !trigger.standIn());
    }
    for (SchemaObject object :
        dependents.server == null
            ? List.<SchemaObject>of()
            : present.schemas.programs(present.raw)) {
      any =
          any
              || (Routines.obstacle(dependents.ddl, object).isPresent()
                  && Routines.obstacle(present, object).isEmpty());
    }
    if (any) {
      dependents.find(tables);
    }
    return dependents;
  }

  /** The same for a new unit, which is validated with them. */
  static Dependents ofUnit(Runner runner, Schema target, SchemaObject unit) throws SQLException {
    Dependents dependents = new Dependents(runner, target);
    dependents.created = unit;
    dependents.find(Set.of());
    dependents.validate(unit);
    return dependents;
  }

  private boolean isUnit(SchemaObject object) {
    return UnitDefinitions.covers(object, ddl.dialect.syntax());
  }

  private void find(Set<String> tables) throws SQLException {
    List<SchemaObject> left = new ArrayList<>(ddl.schemas.objects(ddl.raw));
    left.removeIf(object -> object.kind().isPartOfTable());
    // Each one that moves may take those along that use it.
    for (int known = -1; known < adopted.size(); left.removeAll(adopted)) {
      known = adopted.size();
      for (SchemaObject object : left) {
        boolean withSiblings =
            object.kind() == SchemaObject.Kind.TRIGGER
                && server != null
                && (tables.contains(ddl.local(object.table()))
                    || !future.programs().triggersOf(ddl.local(object.table())).isEmpty());
        if (withSiblings
            || (isUnit(object)
                ? new UnitDefinitions(ddl).needsDriver(object)
                : Routines.obstacle(ddl, object).isPresent())) {
          add(object);
          adopted.add(object);
        }
      }
    }
    for (SchemaObject object : adopted) {
      validate(object);
    }
  }

  private void add(SchemaObject object) throws SQLException {
    String name = object.name();
    if (object.kind() == SchemaObject.Kind.VIEW) {
      if (server != null && server.hasGrants(name)) {
        throw Errors.refusal(
            "to move the " + object + " into the catalog, where its grants would no longer count",
            "Revoke them, and grant its users the tables that it reads.");
      }
      Tokens tokens = Tokens.of(object.sql(), ddl.dialect.syntax());
      Definitions.modifiers(tokens);
      tokens.next();
      String local = ddl.tableName(tokens);
      future =
          future.withView(local, Views.design(ddl, settled().withView(local, null), local, tokens));
    } else if (object.kind() == SchemaObject.Kind.PROCEDURE) {
      future = future.withProcedure(name, routine(object, server));
    } else if (isUnit(object)) {
      SchemaObject unit =
          created != null && UnitDefinitions.areSame(created, object) ? created : object;
      future = new UnitDefinitions(ddl).with(future, unit, true);
    } else if (object.kind() == SchemaObject.Kind.FUNCTION && server != null) {
      future =
          future.withPrograms(
              future.programs().withFunction(name, routine(object, server.functions())));
    } else if (object.kind() == SchemaObject.Kind.TRIGGER && server != null) {
      String table = ddl.local(object.table());
      future =
          future.withPrograms(
              future
                  .programs()
                  .withTriggers(table, Triggers.withThoseOnServer(ddl, server.triggers(), table)));
    } else {
      Routines.requireNoObstacle(ddl, "to keep the " + object + ", which", object.sql());
    }
  }

  private Procedure routine(SchemaObject object, @Nullable ServerRoutines home)
      throws SQLException {
    if (home == null) {
      return new Procedure(object.name(), object.sql());
    }
    grants.put(object, home.grantsOf(object.name()));
    return new Procedure(object.name(), object.sql(), home.settingsOf(object.name()).orElse(null));
  }

  /** The schema as it is once every trigger has moved. */
  private Schema settled() {
    Programs programs = future.programs();
    return future.withPrograms(
        new Programs(
            programs.triggers().stream().map(trigger -> trigger.withMoving(false)).toList(),
            programs.functions()));
  }

  private void validate(SchemaObject object) throws SQLException {
    if (isUnit(object)) {
      new UnitDefinitions(ddl).validate(settled(), object);
      return;
    }
    switch (object.kind()) {
      case PROCEDURE -> {
        try (OwnSettings unused =
            new OwnSettings(ddl.runner, future.procedure(object.name()).orElseThrow().settings())) {
          Procedures.validate(ddl.planning(settled()), object.sql());
        }
      }
      case FUNCTION ->
          CatalogLogic.validate(
              ddl.planning(settled()), future.programs().function(object.name()).orElseThrow());
      case TRIGGER -> {
        Trigger trigger = future.programs().trigger(object.name()).orElseThrow();
        CatalogLogic.validate(
            ddl.planning(settled()), trigger, ddl.find(trigger.table()).orElseThrow());
      }
      default -> {}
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

  /** The triggers and functions that the catalog is going to have. */
  Programs programs() {
    return future.programs();
  }

  /** Takes what the server has settled for a new procedure. */
  void put(Procedure procedure) {
    future = future.withProcedure(procedure.name(), procedure);
  }

  /** The same for a new trigger or function. */
  void changePrograms(ProgramsChange change) throws SQLException {
    future = future.withPrograms(change.apply(future.programs()));
  }

  /** Moves them into the catalog. A client that misses one on the server looks there. */
  void adopt(Workbench bench) throws SQLException {
    Set<String> moving =
        future.programs().triggers().stream()
            .filter(Trigger::moving)
            .map(Trigger::table)
            .collect(Collectors.toSet());
    Triggers.requireMovable(
        ddl,
        future.programs().triggers().stream()
            .filter(trigger -> moving.contains(trigger.table()))
            .toList());
    Schema next =
        bench
            .schema()
            .withViews(future.views())
            .withProcedures(future.procedures())
            .withPrograms(future.programs());
    if (!next.equals(bench.schema())) {
      bench.editor().write(next);
    }
    for (SchemaObject object : adopted) {
      if (object.kind() != SchemaObject.Kind.TRIGGER) {
        Sql.execute(ddl.raw, ddl.schemas.writer().drop(object));
      }
      List<String> held = grants.get(object);
      if (held != null) {
        String standIn =
            home(ddl, object)
                .orElseThrow()
                .standIn(Signature.header(object.sql(), ddl.dialect.syntax()));
        create(ddl, routine(future, object).orElseThrow(), standIn, held);
      }
    }
    Triggers.settle(ddl, bench);
  }

  private static Optional<ServerRoutines> home(DdlContext ddl, SchemaObject object)
      throws SQLException {
    return ddl.schemas
        .routines(ddl.raw)
        .map(all -> object.kind() == SchemaObject.Kind.FUNCTION ? all.functions() : all);
  }

  private static Optional<Procedure> routine(Schema schema, SchemaObject object) {
    return switch (object.kind()) {
      case FUNCTION -> schema.programs().function(object.name());
      case PROCEDURE -> schema.procedure(object.name());
      default -> Optional.empty();
    };
  }

  /** Creates a routine or its stand-in on the server, with the settings and grants that it had. */
  private static void create(DdlContext ddl, Procedure routine, String sql, List<String> grants)
      throws SQLException {
    try (OwnSettings unused = new OwnSettings(ddl.runner, routine.settings())) {
      Sql.execute(ddl.raw, sql);
    }
    for (String grant : grants) {
      Sql.execute(ddl.raw, grant);
    }
  }

  /** Moves those that need the driver no more back to the server. */
  static void release(Runner runner, Workbench bench) throws SQLException {
    DdlContext ddl = new DdlContext(runner, bench::schema, false);
    Triggers.settle(ddl, bench);
    // Each one that goes may let those go that use it.
    for (boolean more = bench.schema().job() == null; more; ) {
      more = false;
      for (SchemaObject object : Inventory.inCatalog(bench.schema(), ddl.dialect)) {
        more |=
            object.kind() == SchemaObject.Kind.TRIGGER
                ? Triggers.release(ddl, bench, object.table())
                : release(ddl, bench, object);
      }
    }
  }

  private static boolean release(DdlContext ddl, Workbench bench, SchemaObject object)
      throws SQLException {
    if (UnitDefinitions.covers(object, ddl.dialect.syntax())) {
      return new UnitDefinitions(ddl).release(bench, object);
    }
    Schema schema = bench.schema();
    Schema next =
        switch (object.kind()) {
          case VIEW -> schema.withView(object.name(), null);
          case FUNCTION -> schema.withPrograms(schema.programs().withFunction(object.name(), null));
          default -> schema.withProcedure(object.name(), null);
        };
    DdlContext without = new DdlContext(ddl.runner, () -> next, false);
    if (Views.readsProtected(without, object.sql())
        || Routines.obstacle(without, object.sql()).isPresent()) {
      return false;
    }
    Optional<Procedure> routine = routine(schema, object);
    Optional<ServerRoutines> server = home(ddl, object);
    List<String> held =
        server.isPresent() && routine.map(Procedure::settings).isPresent()
            ? server.get().grantsOf(object.name())
            : List.of();
    Sql.execute(ddl.raw, ddl.schemas.writer().drop(object));
    if (routine.isPresent()) {
      create(ddl, routine.get(), object.sql(), held);
    } else {
      Sql.execute(ddl.raw, object.sql());
    }
    bench.editor().write(next);
    return true;
  }
}
