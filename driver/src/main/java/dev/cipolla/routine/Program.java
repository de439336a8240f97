package dev.cipolla.routine;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Runner;
import dev.cipolla.schema.Procedure;
import dev.cipolla.sql.Syntax;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A procedure together with those that it calls, and with what must stay secret in them. */
final class Program {
  private final long version;
  private final List<Step> steps = new ArrayList<>();
  private final String database;
  private final Map<String, Routine> routines = new LinkedHashMap<>();
  private final Secrecy secrecy;
  private final Routine entry;

  /** Parses and plans, so that every refusal comes before anything has run. */
  Program(Runner runner, Procedure procedure) throws SQLException {
    Catalog catalog = runner.store().current();
    this.version = catalog.version();
    boolean oracle = runner.dialect().syntax().flavor() == Syntax.Flavor.ORACLE;
    this.database = String.valueOf(oracle ? runner.raw().getSchema() : runner.raw().getCatalog());
    Syntax syntax = runner.environment().syntax().standard();
    String collation = oracle ? "" : databaseCollation(runner);
    this.entry =
        oracle
            ? PlSqlParser.parse(procedure.sql(), runner)
            : Routine.parse(procedure, syntax, collation);
    routines.put(Scope.fold(entry.signature().name()), entry);
    steps.addAll(entry.steps());
    for (int i = 0; i < steps.size(); i++) {
      if (steps.get(i) instanceof Step.Call call && isLocal(call) && callee(call) == null) {
        Optional<Procedure> stored = catalog.procedure(nameOf(call));
        if (stored.isPresent()) {
          Routine routine =
              oracle
                  ? PlSqlParser.parse(stored.get().sql(), runner)
                  : Routine.parse(stored.get(), syntax, collation);
          routines.put(Scope.fold(nameOf(call)), routine);
          steps.addAll(routine.steps());
        }
      }
    }
    for (Step step : steps) {
      if (oracle && step instanceof Step.Call call && callee(call) == null) {
        throw Errors.refusal(
            "PL/SQL on protected tables that calls "
                + String.join(".", call.name())
                + ", which the server runs",
            "Call it in a statement of its own.");
      }
    }
    this.secrecy = new Secrecy(this::callee);
    secrecy.learn(runner, steps);
  }

  private static String databaseCollation(Runner runner) throws SQLException {
    try (java.sql.Statement statement = runner.raw().createStatement();
        ResultSet row = statement.executeQuery("SELECT @@collation_database")) {
      row.next();
      return row.getString(1);
    }
  }

  long version() {
    return version;
  }

  /** Those of all its procedures. */
  List<Step> steps() {
    return steps;
  }

  Routine entry() {
    return entry;
  }

  Secrecy secrecy() {
    return secrecy;
  }

  /** Null for a procedure that is not in the catalog, and so is the server's. */
  @Nullable Routine callee(Step.Call call) {
    return isLocal(call) ? routines.get(Scope.fold(nameOf(call))) : null;
  }

  private boolean isLocal(Step.Call call) {
    return call.name().size() == 1 || call.name().get(0).equals(database);
  }

  private static String nameOf(Step.Call call) {
    return call.name().get(call.name().size() - 1);
  }
}
