package dev.cipolla.databases.oracle.plsql;

import dev.cipolla.databases.oracle.OracleDialect;
import dev.cipolla.databases.oracle.eval.OracleErrors;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Runner;
import dev.cipolla.routine.Routine;
import dev.cipolla.routine.Scope;
import dev.cipolla.routine.Signature;
import dev.cipolla.routine.Target;
import dev.cipolla.routine.Units;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Programs;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.Trigger;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLSyntaxErrorException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Oracle's functions, packages and row triggers in the catalog. */
public final class OracleUnits implements Units {
  /** Follows a package's name in the {@link SchemaObject#table} of its body. */
  public static final String BODY = " body";

  @Override
  public boolean mayStayOnServer(Dialect dialect, SchemaObject unit) throws SQLException {
    if (OracleDialect.isReal(dialect)) {
      return true;
    } else if (unit.kind() != SchemaObject.Kind.TRIGGER) {
      return false;
    }
    // H2's own triggers call a class by its quoted name, or hold its source.
    TriggerHead head = TriggerHead.of(unit.sql(), dialect.syntax());
    Token first = head.in().get(head.body());
    return !first.is("BEGIN")
        && !first.is("DECLARE")
        && head.in().get(head.body() + 1).kind() != Token.Kind.WORD;
  }

  @Override
  public SchemaObject read(String sql, Syntax syntax) throws SQLException {
    Tokens in = Tokens.of(sql, syntax);
    in.until("FUNCTION", "PACKAGE", "TRIGGER");
    if (in.next().is("TRIGGER")) {
      TriggerHead head = TriggerHead.of(sql, syntax);
      return new SchemaObject(SchemaObject.Kind.TRIGGER, head.name(), head.table(), sql);
    }
    boolean body = in.accept("BODY");
    in.accept("IF", "NOT", "EXISTS");
    return function(String.join(".", in.qualifiedName()), body, sql);
  }

  public static SchemaObject function(String name, boolean body, String sql) {
    return new SchemaObject(SchemaObject.Kind.FUNCTION, name, name + (body ? BODY : ""), sql);
  }

  /** The kind of object that a CREATE statement defines, as DROP names it. */
  public static String typeOf(SchemaObject object) {
    Matcher type =
        Pattern.compile("(?i)\\b(FUNCTION|ALIAS|TRIGGER|PACKAGE|TYPE|LIBRARY)\\b")
            .matcher(object.sql());
    return (type.find() ? type.group(1).toUpperCase(Locale.ROOT) : "")
        + (object.table().endsWith(BODY) ? " BODY" : "");
  }

  @Override
  public List<SchemaObject> in(Schema schema) {
    List<SchemaObject> units = new ArrayList<>();
    for (Procedure stored : schema.programs().functions()) {
      if (PackageSource.isPackage(stored)) {
        units.add(function(stored.name(), false, PackageSource.halves(stored).get(0)));
        units.add(function(stored.name(), true, PackageSource.halves(stored).get(1)));
      } else if (!stored.name().contains(".")) {
        units.add(function(stored.name(), false, stored.sql()));
      }
    }
    schema
        .programs()
        .triggers()
        .forEach(
            trigger ->
                units.add(
                    new SchemaObject(
                        SchemaObject.Kind.TRIGGER,
                        trigger.declaredName(),
                        trigger.table(),
                        trigger.body())));
    return units.stream().filter(unit -> !unit.sql().isEmpty()).distinct().toList();
  }

  @Override
  public Schema with(Schema schema, SchemaObject unit, Syntax syntax) throws SQLException {
    String type = typeOf(unit);
    Optional<Procedure> old = schema.programs().function(unit.name());
    if (unit.kind() == SchemaObject.Kind.TRIGGER) {
      return withTrigger(schema, unit, TriggerHead.of(unit.sql(), syntax));
    } else if (!type.equals("FUNCTION") && !type.startsWith("PACKAGE")) {
      throw Errors.refusal(
          "the " + type + " " + unit.name() + ", which uses protected data",
          "Move this work into a package or the application.");
    } else if (old.filter(known -> PackageSource.isPackage(known) == type.equals("FUNCTION"))
            .isPresent()
        || schema.procedure(unit.name()).isPresent()) {
      throw OracleErrors.error(955, "name is already used by an existing object");
    } else if (type.equals("FUNCTION")) {
      return withFunction(
          schema, unit.name(), new Procedure(unit.name(), unit.sql(), Procedure.Settings.NONE));
    }
    List<String> halves = old.map(PackageSource::halves).orElse(List.of("", ""));
    String sql = unit.sql().replace(PackageSource.BORDER, "\n");
    return type.equals("PACKAGE")
        ? withPackage(schema, unit.name(), sql, halves.get(1), syntax)
        : withPackage(schema, unit.name(), halves.get(0), sql, syntax);
  }

  private static Schema withFunction(Schema schema, String name, @Nullable Procedure function) {
    return schema.withPrograms(schema.programs().withFunction(name, function));
  }

  /** The package is stored as a function that cannot be called, and its members beside it. */
  private static Schema withPackage(
      Schema schema, String name, String specification, String body, Syntax syntax)
      throws SQLException {
    Predicate<Procedure> stays =
        routine -> !routine.name().equals(name) && !routine.name().startsWith(name + ".");
    List<Procedure> functions =
        new ArrayList<>(schema.programs().functions().stream().filter(stays).toList());
    List<Procedure> procedures =
        new ArrayList<>(schema.procedures().stream().filter(stays).toList());
    if (!(specification + body).isEmpty()) {
      functions.add(
          new Procedure(
              name, specification + PackageSource.BORDER + body, Procedure.Settings.NONE));
    }
    for (Procedure member :
        PackageSource.of(body, syntax)
            .routines(name, PackageSource.of(specification, syntax), syntax)) {
      (member.isWhole() ? functions : procedures).add(member);
    }
    return schema
        .withProcedures(procedures)
        .withPrograms(new Programs(schema.programs().triggers(), List.copyOf(functions)));
  }

  private Schema withTrigger(Schema schema, SchemaObject unit, TriggerHead head)
      throws SQLException {
    if (head.obstacle() != null) {
      throw Errors.refusal(
          "the trigger "
              + unit.name()
              + " on "
              + unit.table()
              + ": the policy makes the driver run it, and that does not take "
              + head.obstacle(),
          "Write it as a simple BEFORE or AFTER trigger FOR EACH ROW, or move its work into a procedure.");
    }
    List<Trigger> all = new ArrayList<>(schema.programs().triggers());
    int order =
        all.stream()
            .filter(old -> old.name().equals(unit.name()))
            .mapToInt(Trigger::order)
            .findFirst()
            .orElse(1 + all.stream().mapToInt(Trigger::order).max().orElse(0));
    all.removeIf(old -> old.declaredName().equals(unit.name()));
    for (Trigger.Event event : head.events()) {
      String name = unit.name() + (event == head.events().get(0) ? "" : Trigger.FURTHER + event);
      all.add(
          new Trigger(
              name,
              unit.table(),
              head.before(),
              event,
              order,
              unit.sql(),
              Procedure.Settings.NONE,
              false));
    }
    return schema.withPrograms(new Programs(List.copyOf(all), schema.programs().functions()));
  }

  @Override
  public Schema without(Schema schema, SchemaObject unit, Syntax syntax) throws SQLException {
    Programs programs = schema.programs();
    if (unit.kind() == SchemaObject.Kind.TRIGGER) {
      return schema.withPrograms(
          new Programs(
              programs.triggers().stream()
                  .filter(old -> !old.declaredName().equals(unit.name()))
                  .toList(),
              programs.functions()));
    }
    String kept =
        programs
            .function(unit.name())
            .filter(stored -> unit.table().endsWith(BODY))
            .map(stored -> PackageSource.halves(stored).get(0))
            .orElse("");
    return withPackage(schema, unit.name(), kept, "", syntax);
  }

  /** A statement trigger stays, unless it writes: the server would run it again for each row. */
  @Override
  public boolean followsSiblings(SchemaObject trigger, Syntax syntax) throws SQLException {
    TriggerHead head = TriggerHead.of(trigger.sql(), syntax);
    return head.forEachRow() || head.bodyWrites();
  }

  @Override
  public String switched(String trigger, boolean enabled, Syntax syntax) throws SQLException {
    return TriggerHead.of(trigger, syntax).switched(enabled);
  }

  @Override
  public Optional<Procedure> onServer(Runner runner, String name) throws SQLException {
    String source =
        OracleDialect.isReal(runner.dialect())
            ? OracleDialect.functionSource(runner.raw(), name)
            : "";
    if (source.isEmpty()) {
      return Optional.empty();
    }
    try {
      // A call in SQL that leaves arguments out is for the server alone.
      return PlSqlParser.head("CREATE " + source, runner).defaults().isEmpty()
          ? Optional.of(new Procedure(name, "CREATE " + source, Procedure.Settings.NONE))
          : Optional.empty();
    } catch (SQLFeatureNotSupportedException | SQLSyntaxErrorException leftToTheServer) {
      return Optional.empty();
    }
  }

  @Override
  public Signature signature(Runner runner, Procedure function) throws SQLException {
    if (PackageSource.isPackage(function)) {
      throw Fault.UNKNOWN_COLUMN.error(function.name() + " is a package");
    }
    return PlSqlParser.head(function.sql(), runner).signature();
  }

  @Override
  public boolean fires(Trigger trigger, @Nullable Set<String> assigned, Syntax syntax)
      throws SQLException {
    TriggerHead head = TriggerHead.of(trigger.body(), syntax);
    return head.enabled()
        && (trigger.event() != Trigger.Event.UPDATE
            || head.columns().isEmpty()
            || head.sets(assigned, head.columns()));
  }

  @Override
  public String body(Trigger trigger, @Nullable Set<String> assigned, RowNames names, Syntax syntax)
      throws SQLException {
    return TriggerHead.of(trigger.body(), syntax).block(trigger.event(), assigned, names);
  }

  @Override
  public Routine block(Runner runner, String body, Scope scope, List<Target.Local> row)
      throws SQLException {
    return PlSqlParser.trigger(body, scope, row, runner);
  }
}
