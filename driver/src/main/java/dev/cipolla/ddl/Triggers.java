package dev.cipolla.ddl;

import dev.cipolla.change.Workbench;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.dialect.ServerTriggers;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Result;
import dev.cipolla.routine.CatalogLogic;
import dev.cipolla.routine.OwnSettings;
import dev.cipolla.routine.Units;
import dev.cipolla.schema.Programs;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.Trigger;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * CREATE and DROP TRIGGER. Once one of a table's triggers needs the driver, all of them live in the
 * catalog: an upsert or a REPLACE runs those of several events on one row, and in a fixed order.
 */
final class Triggers {
  private static final String PROBE = "cipolla_probe";

  private Triggers() {}

  static Result create(Request request) throws SQLException {
    DdlContext ddl = request.ddl;
    ServerRoutines server = ddl.schemas.routines(ddl.raw).orElse(null);
    if (server == null) {
      return Routines.createOnServer(request, "TRIGGER");
    }
    Optional<String> obstacle = Routines.obstacle(request);
    if (obstacle.isEmpty()
        && ddl.schema().programs().triggers().stream()
            .noneMatch(
                trigger ->
                    request.shape.words().contains(trigger.table().toLowerCase(Locale.ROOT)))) {
      return request.forward();
    }
    CreateTrigger statement = CreateTrigger.read(request.tokens);
    String table = ddl.local(String.join(".", statement.table()));
    if (obstacle.isEmpty() && ddl.schema().programs().triggersOf(table).isEmpty()) {
      return request.forward();
    } else if (table.contains(".") || ddl.local(String.join(".", statement.name())).contains(".")) {
      throw Errors.refusal(
          "a trigger in another database that " + obstacle.orElse("works on protected tables"),
          "Create it in this one.");
    }
    return request.change(bench -> create(request, bench, statement, table, server));
  }

  private static Result create(
      Request request,
      Workbench bench,
      CreateTrigger statement,
      String table,
      ServerRoutines server)
      throws SQLException {
    DdlContext ddl = request.ddl;
    settle(ddl, bench);
    ServerTriggers onServer = server.triggers();
    String standIn = onServer.standIn(statement.header());
    Programs programs = bench.schema().programs();
    boolean exists =
        onServer.of(table).stream()
            .anyMatch(old -> old.name().equalsIgnoreCase(statement.ownName()));
    if (ddl.schema().view(table).isPresent()) {
      throw Fault.NOT_A_TABLE.error("'" + table + "' is not BASE TABLE");
    } else if (ddl.find(table).isEmpty() || (exists && !statement.replaces())) {
      // The server has the error, or the note of IF NOT EXISTS.
      return request.send(standIn);
    }
    // An entry whose stand-in another client has dropped gives way to the new one.
    List<Trigger> own = new ArrayList<>(programs.triggersOf(table));
    own.removeIf(old -> old.name().equalsIgnoreCase(statement.ownName()));
    Trigger added = statement.trigger(table, 0, server.settingsOfSession());
    own.add(added);
    Schema future =
        bench
            .schema()
            .withPrograms(without(programs, statement.ownName()).withTriggers(table, own));
    CatalogLogic.validate(ddl.planning(future), added, ddl.find(table).orElseThrow());
    Dependents dependents = Dependents.ofRoutine(ddl.runner, future, Set.of(table));
    Result result = request.send(standIn);
    dependents.changePrograms(planned -> asOnServer(planned, table, onServer.of(table)));
    try {
      dependents.adopt(bench);
    } catch (SQLException e) {
      if (bench.schema().programs().trigger(added.name()).isEmpty()) {
        // Without its trigger, the stand-in would stop every write.
        Sql.execute(ddl.raw, ddl.schemas.writer().drop(object(added, ddl.dialect.syntax())));
      }
      throw e;
    }
    return result;
  }

  private static Programs without(Programs programs, String name) {
    return new Programs(
        programs.triggers().stream().filter(old -> !old.name().equalsIgnoreCase(name)).toList(),
        programs.functions());
  }

  /** The server settles the order of a table's triggers, and their definers. */
  private static Programs asOnServer(
      Programs programs, String table, List<ServerTriggers.Stored> stored) {
    List<Trigger> own = new ArrayList<>();
    for (ServerTriggers.Stored shown : stored) {
      programs
          .trigger(shown.name())
          .ifPresent(
              trigger ->
                  own.add(
                      new Trigger(
                          shown.name(),
                          table,
                          trigger.before(),
                          trigger.event(),
                          own.size(),
                          trigger.body(),
                          shown.settings(),
                          trigger.moving())));
    }
    return programs.withTriggers(table, own);
  }

  static Result drop(Request request) throws SQLException {
    DdlContext ddl = request.ddl;
    request.tokens.accept("IF", "EXISTS");
    String name = Routines.name(ddl, request.tokens);
    if (ddl.schema().programs().trigger(name).isEmpty()) {
      return request.forward();
    }
    return request.change(
        bench -> {
          settle(ddl, bench);
          Trigger trigger = bench.schema().programs().trigger(name).orElse(null);
          if (trigger == null) {
            return request.forward();
          }
          request.send(ddl.schemas.writer().drop(object(trigger, ddl.dialect.syntax())));
          bench
              .editor()
              .write(bench.schema().withPrograms(without(bench.schema().programs(), name)));
          release(ddl, bench, trigger.table());
          return Result.Count.NONE;
        });
  }

  static SchemaObject object(Trigger trigger, Syntax syntax) {
    return new SchemaObject(
        SchemaObject.Kind.TRIGGER,
        trigger.declaredName(),
        trigger.table(),
        trigger.definition(syntax));
  }

  private static List<SchemaObject> objects(List<Trigger> triggers, Syntax syntax) {
    return triggers.stream().map(trigger -> object(trigger, syntax)).distinct().toList();
  }

  /** The table's triggers, with those that the server has as they would be in the catalog. */
  static List<Trigger> withThoseOnServer(DdlContext ddl, ServerTriggers server, String table)
      throws SQLException {
    List<Trigger> all = new ArrayList<>(ddl.schema().programs().triggersOf(table));
    List<ServerTriggers.Stored> stored = server.of(table);
    for (int i = 0; i < stored.size(); i++) {
      ServerTriggers.Stored shown = stored.get(i);
      if (!shown.standIn()
          && all.stream().noneMatch(known -> known.name().equalsIgnoreCase(shown.name()))) {
        all.add(
            CreateTrigger.read(shown.definition())
                .trigger(table, i, shown.settings())
                .withMoving(true));
      }
    }
    return all;
  }

  /** Gives each trigger that is being moved its stand-in, also after an interrupted move. */
  static void settle(DdlContext ddl, Workbench bench) throws SQLException {
    for (String table :
        bench.schema().programs().triggers().stream()
            .filter(Trigger::moving)
            .map(Trigger::table)
            .distinct()
            .toList()) {
      List<Trigger> own = bench.schema().programs().triggersOf(table);
      if (own.get(0).isWhole()) {
        // The server's triggers go only once every writer waits for the move to end.
        bench.outdate(table);
        for (SchemaObject object : objects(own, ddl.dialect.syntax())) {
          Sql.execute(ddl.raw, ddl.schemas.writer().drop(object));
        }
      } else {
        ServerTriggers server = ddl.schemas.routines(ddl.raw).orElseThrow().triggers();
        exchange(ddl, server, own, trigger -> server.standIn(trigger.header(ddl.dialect.syntax())));
      }
      write(bench, table, own.stream().map(trigger -> trigger.withMoving(false)).toList());
    }
  }

  /**
   * Moves a table's triggers back to the server, if none of them needs the driver. True if it did.
   */
  static boolean release(DdlContext ddl, Workbench bench, String table) throws SQLException {
    List<Trigger> own = bench.schema().programs().triggersOf(table);
    Schema next =
        bench.schema().withPrograms(bench.schema().programs().withTriggers(table, List.of()));
    DdlContext without = new DdlContext(ddl.runner, () -> next, false);
    Syntax syntax = ddl.dialect.syntax();
    for (Trigger trigger : own) {
      if (Routines.obstacle(without, trigger.definition(syntax)).isPresent()
          || (trigger.isWhole()
              && !Units.of(syntax)
                  .orElseThrow()
                  .mayStayOnServer(ddl.dialect, object(trigger, syntax)))) {
        return false;
      }
    }
    if (own.isEmpty() || bench.schema().job() != null) {
      return false;
    }
    try {
      requireMovable(ddl, own);
    } catch (SQLException denied) {
      if (!ddl.raw.isValid(0)) {
        throw denied;
      }
      // They work in the catalog as well.
      return false;
    }
    write(bench, table, own.stream().map(trigger -> trigger.withMoving(true)).toList());
    try {
      if (own.get(0).isWhole()) {
        bench.outdate(table);
        new UnitDefinitions(ddl).putOnServer(objects(own, syntax));
      } else {
        exchange(
            ddl,
            ddl.schemas.routines(ddl.raw).orElseThrow().triggers(),
            own,
            trigger -> trigger.definition(syntax));
      }
    } catch (SQLException e) {
      settle(ddl, bench);
      throw e;
    }
    write(bench, table, List.of());
    return true;
  }

  /**
   * Tries whether this user may lock their tables and create triggers of their definers, before any
   * is dropped.
   */
  static void requireMovable(DdlContext ddl, List<Trigger> triggers) throws SQLException {
    Syntax syntax = ddl.dialect.syntax();
    Set<List<Object>> tried = new HashSet<>();
    for (Trigger trigger : triggers) {
      if (!trigger.isWhole() && tried.add(List.of(trigger.table(), trigger.settings().definer()))) {
        Trigger probe =
            new Trigger(
                PROBE,
                trigger.table(),
                trigger.before(),
                trigger.event(),
                0,
                "BEGIN END",
                trigger.settings(),
                false);
        try (ChangeSupport.Scope unused =
            ddl.schemas.routines(ddl.raw).orElseThrow().triggers().lock(trigger.table())) {
          String drop = ddl.schemas.writer().drop(object(probe, syntax));
          Sql.execute(ddl.raw, drop);
          Sql.execute(ddl.raw, probe.definition(syntax));
          Sql.execute(ddl.raw, drop);
        }
      }
    }
  }

  private static void write(Workbench bench, String table, List<Trigger> own) throws SQLException {
    bench
        .editor()
        .write(bench.schema().withPrograms(bench.schema().programs().withTriggers(table, own)));
  }

  /** Creates a table's triggers anew and in their order, while no other session can write to it. */
  private static void exchange(
      DdlContext ddl, ServerTriggers server, List<Trigger> triggers, Function<Trigger, String> sql)
      throws SQLException {
    try (ChangeSupport.Scope unused = server.lock(triggers.get(0).table())) {
      for (Trigger trigger : triggers) {
        Sql.execute(ddl.raw, ddl.schemas.writer().drop(object(trigger, ddl.dialect.syntax())));
        try (OwnSettings own = new OwnSettings(ddl.runner, trigger.settings())) {
          Sql.execute(ddl.raw, sql.apply(trigger));
        }
      }
    }
  }

  /** How SQL that the server runs could write a row without its triggers, if it could. */
  static Optional<String> skipped(Schema schema, List<Token> tokens, Set<String> words) {
    Set<Trigger.Event> events = EnumSet.noneOf(Trigger.Event.class);
    for (int i = 0; i + 1 < tokens.size(); i++) {
      // The event in a trigger's heading is followed by ON, and the UPDATE of a lock comes after
      // FOR.
      if (!tokens.get(i + 1).is("ON")
          && !tokens.get(i + 1).is("(")
          && (i == 0 || !tokens.get(i - 1).is("FOR"))) {
        switch (tokens.get(i).key()) {
          case "INSERT", "UPDATE", "DELETE" ->
              events.add(Trigger.Event.valueOf(tokens.get(i).key()));
          case "REPLACE" ->
              events.addAll(
                  i > 0 && tokens.get(i - 1).is("OR")
                      ? Set.of()
                      : Set.of(Trigger.Event.INSERT, Trigger.Event.DELETE));
          case "MERGE" -> events.addAll(EnumSet.allOf(Trigger.Event.class));
          default -> {}
        }
      }
    }
    return schema.programs().triggers().stream()
        .filter(
            trigger ->
                events.contains(trigger.event())
                    && words.contains(trigger.table().toLowerCase(Locale.ROOT)))
        .findFirst()
        .map(
            trigger ->
                "writes to "
                    + trigger.table()
                    + ", whose trigger "
                    + trigger.name()
                    + " the driver runs");
  }

  /**
   * Whether a write through a view with this query could reach a table whose triggers the driver
   * runs.
   */
  static boolean areReachedThrough(Schema schema, Set<String> words) {
    return Collections.disjoint(words, Set.of("group", "distinct", "union", "having"))
        && schema.programs().triggers().stream()
            .anyMatch(trigger -> words.contains(trigger.table().toLowerCase(Locale.ROOT)));
  }
}
