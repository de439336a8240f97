package dev.cipolla.ddl;

import dev.cipolla.change.Workbench;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.routine.CatalogLogic;
import dev.cipolla.routine.Procedures;
import dev.cipolla.routine.Units;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Programs;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import dev.cipolla.sql.Syntax;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** CREATE, ALTER and DROP of the functions, packages and triggers that are kept whole. */
public final class UnitDefinitions {
  private final DdlContext ddl;
  private final Syntax syntax;
  private final Units units;

  public UnitDefinitions(DdlContext ddl) {
    this.ddl = ddl;
    this.syntax = ddl.dialect.syntax();
    this.units = Units.of(syntax).orElseThrow();
  }

  /** Whether the object is of a kind that this database keeps whole. */
  static boolean covers(SchemaObject object, Syntax syntax) {
    return (object.kind() == SchemaObject.Kind.FUNCTION
            || object.kind() == SchemaObject.Kind.TRIGGER)
        && Units.of(syntax).isPresent();
  }

  /** Whether one would replace the other. */
  static boolean areSame(SchemaObject one, SchemaObject other) {
    return one.kind() == other.kind()
        && one.name().equals(other.name())
        && (one.kind() == SchemaObject.Kind.TRIGGER || one.table().equals(other.table()));
  }

  /** The one in the catalog that this would replace. */
  public Optional<SchemaObject> stored(SchemaObject unit) {
    return units.in(ddl.schema()).stream().filter(known -> areSame(known, unit)).findFirst();
  }

  /** What a CREATE statement defines, by its names in this database. */
  SchemaObject read(String sql) throws SQLException {
    SchemaObject written = units.read(sql, syntax);
    return new SchemaObject(
        written.kind(), ddl.local(written.name()), ddl.local(written.table()), sql);
  }

  /** Whether it uses protected data, or belongs with something that the catalog holds. */
  boolean needsDriver(SchemaObject unit) throws SQLException {
    return Routines.obstacle(ddl, unit.sql()).isPresent()
        || stored(unit).isPresent()
        || (unit.kind() == SchemaObject.Kind.TRIGGER
            && !ddl.schema().programs().triggersOf(unit.table()).isEmpty()
            && units.followsSiblings(unit, syntax));
  }

  /** With {@code moving}, the server still has the trigger. */
  Schema with(Schema schema, SchemaObject unit, boolean moving) throws SQLException {
    if (unit.name().contains(".") || unit.table().contains(".")) {
      throw Errors.refusal(
          "the " + unit + " over protected tables in another schema", "Create it in this one.");
    }
    Schema next = units.with(schema, unit, syntax);
    Programs programs = next.programs();
    return next.withPrograms(
        new Programs(
            programs.triggers().stream()
                .map(
                    trigger ->
                        moving
                                && unit.kind() == SchemaObject.Kind.TRIGGER
                                && trigger.declaredName().equals(unit.name())
                            ? trigger.withMoving(true)
                            : trigger)
                .toList(),
            programs.functions()));
  }

  /** Refuses a unit of this schema that the driver cannot run. */
  void validate(Schema schema, SchemaObject unit) throws SQLException {
    Runner runner = ddl.planning(schema);
    Predicate<Procedure> isPart =
        part ->
            unit.kind() == SchemaObject.Kind.FUNCTION && part.name().startsWith(unit.name() + ".");
    for (Trigger trigger : schema.programs().triggers()) {
      if (unit.kind() == SchemaObject.Kind.TRIGGER && trigger.declaredName().equals(unit.name())) {
        Table table =
            ddl.find(trigger.table())
                .orElseThrow(
                    () ->
                        Errors.refusal(
                            "the " + unit + " on " + trigger.table() + ", which is no table",
                            "Put it on a table."));
        requireSeenByDriver(trigger, table);
        CatalogLogic.validate(runner, trigger, table);
      }
    }
    for (Procedure function : schema.programs().functions()) {
      if (isPart.test(function)
          || (unit.kind() == SchemaObject.Kind.FUNCTION && function.name().equals(unit.name()))) {
        CatalogLogic.validate(runner, function);
      }
    }
    for (Procedure procedure : schema.procedures().stream().filter(isPart).toList()) {
      Procedures.validate(runner, procedure.sql());
    }
  }

  /** The driver runs a trigger only for the rows that it changes itself, one by one. */
  private static void requireSeenByDriver(Trigger trigger, Table table) throws SQLException {
    String what =
        "the trigger "
            + trigger.declaredName()
            + ", which the driver would have to run, on "
            + table.name();
    if (trigger.event() == Trigger.Event.INSERT) {
      return;
    } else if (!table.isProtected() && table.primaryKey().isEmpty()) {
      throw Errors.refusal(what + " without a primary key", "Give the table one.");
    }
    String action = trigger.event() == Trigger.Event.DELETE ? "CASCADE" : "SET NULL";
    for (Table.ForeignKey key : table.foreignKeys()) {
      if (key.onDelete().equals(action)) {
        throw Errors.refusal(
            what + ", whose rows the foreign key " + key.name() + " changes on the server",
            "Leave out ON DELETE " + action + ", and change the rows in a statement.");
      }
    }
  }

  public Result create(Request request) throws SQLException {
    SchemaObject unit = read(request.shape.text());
    if (!needsDriver(unit) && units.mayStayOnServer(ddl.dialect, unit)) {
      return request.forward();
    }
    return request.change(
        bench -> {
          Triggers.settle(ddl, bench);
          if (!request.tokens.get(2).is("REPLACE")
              && (stored(unit).isPresent()
                  || ddl.schemas.programs(ddl.raw).stream().anyMatch(old -> areSame(old, unit)))) {
            SQLException taken = Fault.ROUTINE_EXISTS.error(unit.name() + " already exists");
            if (request.shape.text().matches("(?is)(\\w+\\s+){2,4}IF\\s+NOT\\s+EXISTS\\b.*")) {
              return request.note(taken);
            }
            throw taken;
          }
          Dependents.ofUnit(ddl.runner, with(bench.schema(), unit, false), unit).adopt(bench);
          return outdate(bench, unit);
        });
  }

  /** {@code unit} is one of the catalog's. */
  public Result drop(Request request, SchemaObject unit) throws SQLException {
    return request.change(
        bench -> {
          Triggers.settle(ddl, bench);
          bench.editor().write(units.without(bench.schema(), unit, syntax));
          if (unit.kind() == SchemaObject.Kind.TRIGGER) {
            Triggers.release(ddl, bench, unit.table());
          }
          return outdate(bench, unit);
        });
  }

  /** Switches those of the catalog's triggers on or off that pass the test. */
  public Result enable(Request request, Predicate<SchemaObject> test, boolean enabled)
      throws SQLException {
    return request.change(
        bench -> {
          Triggers.settle(ddl, bench);
          List<SchemaObject> chosen =
              units.in(bench.schema()).stream()
                  .filter(unit -> unit.kind() == SchemaObject.Kind.TRIGGER)
                  .filter(test)
                  .toList();
          Schema next = bench.schema();
          for (SchemaObject trigger : chosen) {
            next = with(next, read(units.switched(trigger.sql(), enabled, syntax)), false);
          }
          bench.editor().write(next);
          return chosen.isEmpty() ? Result.Count.NONE : outdate(bench, chosen.get(0));
        });
  }

  /** The next statement of any client must see the change. */
  private Result outdate(Workbench bench, SchemaObject unit) throws SQLException {
    if (unit.kind() == SchemaObject.Kind.TRIGGER) {
      bench.outdate(unit.table());
    } else {
      Views.fence(ddl, bench, unit.sql());
    }
    return Result.Count.NONE;
  }

  /** Moves a function, or a package with its body, back to the server if it can run there. */
  boolean release(Workbench bench, SchemaObject unit) throws SQLException {
    List<SchemaObject> parts =
        units.in(bench.schema()).stream()
            .filter(part -> part.kind() == unit.kind() && part.name().equals(unit.name()))
            .toList();
    Schema next =
        parts.isEmpty() ? bench.schema() : units.without(bench.schema(), parts.get(0), syntax);
    for (SchemaObject part : parts) {
      if (!units.mayStayOnServer(ddl.dialect, part)
          || Routines.obstacle(new DdlContext(ddl.runner, () -> next, false), part.sql())
              .isPresent()) {
        return false;
      }
    }
    if (parts.isEmpty()) {
      return false;
    }
    putOnServer(parts);
    bench.editor().write(next);
    return true;
  }

  void putOnServer(List<SchemaObject> objects) throws SQLException {
    for (SchemaObject object : objects) {
      Sql.execute(ddl.raw, ddl.schemas.writer().drop(object));
      Sql.execute(ddl.raw, object.sql());
    }
  }

  /**
   * The schema with a unit, and with those that it takes along from the server.
   *
   * @param onServer the units so far that have not needed the driver
   */
  Schema rehearse(SchemaObject unit, List<SchemaObject> onServer) throws SQLException {
    Schema next = ddl.schema();
    if (!needsDriver(unit)) {
      onServer.add(unit);
      return next;
    }
    for (SchemaObject other : onServer) {
      boolean belongs =
          unit.kind() == SchemaObject.Kind.TRIGGER
              ? other.table().equals(unit.table()) && units.followsSiblings(other, syntax)
              : other.name().equals(unit.name());
      next = other.kind() == unit.kind() && belongs ? with(next, other, false) : next;
    }
    return with(next, unit, false);
  }
}
