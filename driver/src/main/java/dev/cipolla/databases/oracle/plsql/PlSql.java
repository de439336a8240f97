package dev.cipolla.databases.oracle.plsql;

import dev.cipolla.cache.BoundedMap;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.routine.Interpreter;
import dev.cipolla.routine.Machine;
import dev.cipolla.routine.Program;
import dev.cipolla.routine.RoutineLanguage;
import dev.cipolla.routine.Signature;
import dev.cipolla.routine.Step;
import dev.cipolla.routine.Target;
import dev.cipolla.schema.Procedure;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs Oracle's blocks, calls, MERGE and RETURNING INTO on protected tables. Each becomes an
 * anonymous block, whose placeholders are its variables.
 */
final class PlSql implements RoutineLanguage.Blocks {
  private static final Set<String> BLOCKS = Set.of("BEGIN", "DECLARE", "CALL", "MERGE");
  private static final Set<String> WRITES = Set.of("INSERT", "UPDATE", "DELETE");
  private static final int MOST_KEPT = 256;
  private static final Map<CatalogStore, BoundedMap<String, Program>> PROGRAMS =
      Collections.synchronizedMap(new java.util.WeakHashMap<>());

  @Override
  public boolean takes(Shape shape) {

    Tokens tokens = shape.tokens();
    tokens.until("RETURNING");
    return BLOCKS.contains(shape.verb()) || (WRITES.contains(shape.verb()) && !tokens.atEnd());
  }

  @Override
  public boolean isDynamic(Shape shape) {
    Tokens tokens = shape.tokens();
    boolean dynamic = false;
    while (!dynamic && !tokens.atEnd()) {
      dynamic =
          tokens.at("EXECUTE", "IMMEDIATE")
              || (tokens.peek().isName() && tokens.peek().text().equals("DBMS_SQL"))
              || (tokens.at("OPEN")
                  && tokens.peek(2).is("FOR")
                  && Stream.of("SELECT", "WITH", "(").noneMatch(tokens.peek(3)::is));
      tokens.next();
    }
    return dynamic;
  }

  @Override
  public List<Result> run(Runner runner, Shape shape, List<Value> parameters, Control control)
      throws SQLException {
    Program program = program(runner, shape);
    Machine machine = new Machine(runner, program.secrecy(), control, program.entry(), null);
    List<Target.Local> slots = program.entry().parameters();
    for (int i = 0; i < slots.size(); i++) {
      machine.set(slots.get(i), parameters.get(i));
    }
    atomically(runner.raw(), () -> new Interpreter(program, machine, control).run(program.entry()));
    for (int i = 0; i < slots.size(); i++) {
      if (placeholder(program, slots.get(i)).mode() != Signature.Mode.IN) {
        parameters.set(i, machine.get(slots.get(i)));
      }
    }
    return machine.results(false);
  }

  @Override
  public List<Signature.Parameter> placeholders(Runner runner, Shape shape) throws SQLException {
    Program program = program(runner, shape);
    return program.entry().parameters().stream().map(slot -> placeholder(program, slot)).toList();
  }

  private static Signature.Parameter placeholder(Program program, Target.Local slot) {
    boolean assigned = false;
    for (Step step : program.entry().steps()) {
      assigned |= step instanceof Step.Assign assign && assign.targets().contains(slot);
      assigned |= step instanceof Step.SelectInto select && select.targets().contains(slot);
      if (step instanceof Step.Call call) {
        List<Signature.Parameter> declared =
            Objects.requireNonNull(program.callee(call)).signature().parameters();
        for (int i = 0; i < Math.min(declared.size(), call.arguments().size()); i++) {
          if (call.arguments().get(i).asTarget() == slot) {
            return declared.get(i);
          }
        }
      }
    }
    return new Signature.Parameter(
        "", assigned ? Signature.Mode.OUT : Signature.Mode.IN, SqlType.of(Kind.VARCHAR));
  }

  private static Program program(Runner runner, Shape shape) throws SQLException {
    BoundedMap<String, Program> programs =
        PROGRAMS.computeIfAbsent(runner.store(), store -> new BoundedMap<>(MOST_KEPT));
    Program program = programs.get(shape.text());
    if (program == null
        || program.version() != runner.store().current().version()
        || !program.secrecy().isComplete()) {
      program = new Program(runner, new Procedure("", shape.text()));
      if (shape.placeholders() > 0) {
        programs.put(shape.text(), program);
      }
    }
    return program;
  }

  /** Work on a connection. */
  @FunctionalInterface
  interface Work {
    void run() throws SQLException;
  }

  /** As Oracle undoes a statement or a block that fails, back to its start or its last COMMIT. */
  static void atomically(Connection raw, Work work) throws SQLException {
    boolean own = raw.getAutoCommit();
    if (own) {
      raw.setAutoCommit(false);
    }
    Savepoint start = own ? null : raw.setSavepoint();
    try {
      work.run();
      if (own) {
        raw.commit();
      }
    } catch (SQLException | RuntimeException | Error e) {
      undo(raw, start);
      throw e;
    } finally {
      if (own) {
        raw.setAutoCommit(true);
      }
    }
  }

  private static void undo(Connection raw, @Nullable Savepoint start) throws SQLException {
    try {
      if (start == null) {
        raw.rollback();
      } else {
        raw.rollback(start);
      }
    } catch (SQLException endedByCommit) {
      raw.rollback();
    }
  }
}
