package dev.cipolla.routine;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.exec.Runner;
import dev.cipolla.schema.Procedure;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A routine together with the procedures that it calls, and with what must stay secret in them. */
public final class Program {
  private final long version;
  private final List<Step> steps = new ArrayList<>();
  private final String database;
  private final Map<String, Routine> routines = new LinkedHashMap<>();
  private final Secrecy secrecy;
  private final Routine entry;
  private final boolean keepsConditions;

  /** Parses and plans, so that every refusal comes before anything has run. */
  public Program(Runner runner, Procedure procedure) throws SQLException {
    this(runner, reader -> reader.read(procedure), true);
  }

  /** For a function or trigger, whose name no CALL refers to. */
  Program(Runner runner, Routine routine) throws SQLException {
    this(runner, reader -> routine, false);
  }

  private interface Entry {
    Routine read(RoutineLanguage.Reader reader) throws SQLException;
  }

  private Program(Runner runner, Entry first, boolean isProcedure) throws SQLException {
    Catalog catalog = runner.catalog();
    this.version = catalog.version();
    RoutineLanguage language = RoutineLanguage.of(runner.dialect().syntax());
    this.database = String.valueOf(language.qualifier(runner.raw()));
    RoutineLanguage.Reader reader = language.reader(runner);
    this.keepsConditions = language.keepsConditionsOverAssignments(runner.dialect().syntax());
    this.entry = first.read(reader);
    if (isProcedure) {
      routines.put(Scope.fold(entry.signature().name()), entry);
    }
    steps.addAll(entry.steps());
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i) instanceof Step.Call call && callee(call) == null) {
        Optional<Procedure> stored = catalog.procedure(nameOf(call));
        if (stored.isPresent()) {
          Routine routine = reader.read(stored.get());
          routines.put(Scope.fold(nameOf(call)), routine);
          steps.addAll(routine.steps());
        }
      }
    }
    for (Step step : steps) {
      if (step instanceof Step.Call call && callee(call) == null) {
        language.checkCallToServer(call);
      }
    }
    this.secrecy = new Secrecy(this::callee);
    secrecy.learn(runner, steps);
  }

  boolean keepsConditionsOverAssignments() {
    return keepsConditions;
  }

  public long version() {
    return version;
  }

  /** Those of all its procedures. */
  List<Step> steps() {
    return steps;
  }

  public Routine entry() {
    return entry;
  }

  public Secrecy secrecy() {
    return secrecy;
  }

  /** Null for a procedure that is not in the catalog, and so is the server's. */
  public @Nullable Routine callee(Step.Call call) {
    return routines.get(Scope.fold(nameOf(call)));
  }

  /** Its name without this database's. What is left may be qualified by a package. */
  private String nameOf(Step.Call call) {
    List<String> name = call.name();
    return String.join(
        ".", name.subList(name.size() > 1 && name.get(0).equals(database) ? 1 : 0, name.size()));
  }
}
