package dev.cipolla.routine;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Compiled;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.schema.Procedure;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/** Checks and calls the procedures that live in the catalog. */
public final class Procedures {
  private static final Map<CatalogStore, Map<String, Program>> PROGRAMS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private Procedures() {}

  /** Gives the name in a CREATE PROCEDURE, or refuses a body that the driver cannot run. */
  public static String validate(Runner runner, String createSql) throws SQLException {
    Syntax syntax = runner.environment().syntax();
    RoutineLanguage.of(syntax);
    // The catalog's SQL is read in the default mode.
    List<Token> written = Lexer.tokenize(createSql, syntax);
    if (!written.equals(Lexer.tokenize(createSql, syntax.standard()))
        || (syntax.has(Feature.PIPES_BY_MODE)
            && syntax.pipesConcatenate()
            && written.stream().anyMatch(token -> token.is("||")))) {
      throw Errors.refusal(
          "a procedure whose quotes, backslashes or || depend on this session's sql_mode",
          "Write it as for the default sql_mode.");
    }
    return new Program(runner, new Procedure("", createSql)).entry().signature().name();
  }

  /** A query, write or expression, with the lower-case names of the variables that it can see. */
  public record BodyStatement(Statement statement, Set<String> variables) {}

  /** The statements in the body of a CREATE PROCEDURE. */
  public static List<BodyStatement> statements(String createSql, Syntax syntax)
      throws SQLException {
    List<BodyStatement> statements = new ArrayList<>();
    for (Step step : Routine.parse(new Procedure("", createSql), syntax, "binary").steps()) {
      step.parts()
          .forEach(
              sql -> statements.add(new BodyStatement(sql.statement(), sql.variables().keySet())));
    }
    return statements;
  }

  /** Whether the statement runs as a block. */
  public static boolean isBlock(Shape shape) {
    return blocks(shape).filter(blocks -> blocks.takes(shape)).isPresent();
  }

  /** Whether a block builds SQL as it runs, in which the driver cannot see protected tables. */
  public static boolean isDynamicBlock(Shape shape) {
    return blocks(shape).filter(blocks -> blocks.isDynamic(shape)).isPresent();
  }

  /** What each placeholder of a block is. */
  public static List<Signature.Parameter> placeholders(Runner runner, Shape block)
      throws SQLException {
    return blocks(block).orElseThrow().placeholders(runner, block);
  }

  private static Optional<RoutineLanguage.Blocks> blocks(Shape shape) {
    return RoutineLanguage.find(shape.syntax()).flatMap(RoutineLanguage::blocks);
  }

  /** A CALL of a catalog procedure, or a block. */
  public static Compiled compile(Shape shape) {
    return (runner, parameters, control) -> call(runner, shape, parameters, control);
  }

  private static List<Result> call(
      Runner runner, Shape shape, List<Value> parameters, Control control) throws SQLException {
    if (isBlock(shape)) {
      return blocks(shape).orElseThrow().run(runner, shape, parameters, control);
    }
    CallStatement statement = CallStatement.of(shape);
    if (statement.returns()) {
      return callFunction(runner, statement, shape.syntax(), parameters, control);
    }

    Map<String, Target.Local> placeholders = new LinkedHashMap<>();
    for (int i = 0; i < shape.placeholders(); i++) {
      placeholders.put("?" + i, new Target.Local("?" + i, null));
    }
    List<Sql> arguments = new ArrayList<>();
    for (CallStatement.Argument argument : statement.arguments()) {
      arguments.add(Sql.of(Parser.expression(argument.sql(), shape.syntax()), placeholders));
    }
    Step.Call call = new Step.Call(statement.name(), arguments);
    if (runner.catalog().procedure(statement.procedure()).isEmpty()) {
      return callServer(runner, call, List.copyOf(placeholders.values()), parameters, control);
    }
    Program program = program(runner, statement.procedure());
    if (program.callee(call) == null) {
      throw Errors.refusal(
          "a CALL into another database of a name that a protected procedure has here",
          "Connect to that database.");
    }
    Secrecy secrecy = program.secrecy().copy();
    secrecy.learn(runner, List.of(call));
    if (program.entry().parameters().stream()
        .anyMatch(
            parameter -> secrecy.isSecret(parameter) != program.secrecy().isSecret(parameter))) {
      // An argument has brought protected data to a parameter that held none.
      secrecy.learn(runner, program.steps());
      secrecy.learn(runner, List.of(call));
    }

    // A single statement changes everything or nothing by itself.
    CallTransaction transaction =
        runner.dialect().schemas().routines(runner.raw()).isEmpty()
                || program.entry().body() instanceof Step.Run
            ? null
            : new CallTransaction(runner);
    Machine machine = new Machine(runner, secrecy, control, null, transaction);
    List<Target.Local> slots = List.copyOf(placeholders.values());
    for (int i = 0; i < slots.size(); i++) {
      machine.set(slots.get(i), parameters.get(i));
    }
    new Interpreter(program, machine, control).callFromClient(call);
    for (int i = 0; i < arguments.size(); i++) {
      int slot = statement.arguments().get(i).placeholder();
      if (slot >= 0 && program.entry().mode(i) != Signature.Mode.IN) {
        parameters.set(slot, machine.get(slots.get(slot)));
      }
    }
    return machine.results(sumsRowCounts(shape.syntax()));
  }

  /** Calls a procedure of the server's, with arguments that only the driver can compute. */
  private static List<Result> callServer(
      Runner runner,
      Step.Call call,
      List<Target.Local> placeholders,
      List<Value> parameters,
      Control control)
      throws SQLException {
    Routine caller =
        new Routine(new Signature("", List.of()), placeholders, call, List.of(call), null, null);
    return Analysis.of(runner, caller, List.of(), List.of())
        .run(runner, new ArrayList<>(parameters), true, control)
        .results(sumsRowCounts(runner.dialect().syntax()));
  }

  /** The wrapped driver runs such a call as a query, and reports neither rows nor a count. */
  private static List<Result> callFunction(
      Runner runner, CallStatement call, Syntax syntax, List<Value> parameters, Control control)
      throws SQLException {
    Map<String, Value> placeholders = new LinkedHashMap<>();
    for (int i = 1; i < parameters.size(); i++) {
      Value value = parameters.get(i);
      placeholders.put(
          "?" + i, new Value(runner.semantics().constantType(value.type()), value.content()));
    }
    List<Expr> arguments = new ArrayList<>();
    for (CallStatement.Argument argument : call.arguments()) {
      arguments.add(Parser.expression(argument.sql(), syntax));
    }
    Sql query = Sql.of(new Expr.Call(String.join(".", call.name()), null, arguments), Map.of());
    Rows rows =
        Rows.read((Result.Rows) runner.run(query.statement(), placeholders, Set.of(), control));
    parameters.set(0, rows.values().get(0).get(0));
    return List.of(new Result.Count(-1, List.of()));
  }

  private static Program program(Runner runner, String name) throws SQLException {
    Catalog catalog = runner.store().current();
    Map<String, Program> programs =
        PROGRAMS.computeIfAbsent(runner.store(), store -> new ConcurrentHashMap<>());
    Program program = programs.get(Scope.fold(name));
    if (program == null
        || program.version() != catalog.version()
        || !program.secrecy().isComplete()) {
      Procedure stored =
          catalog
              .procedure(name)
              .orElseThrow(() -> Errors.retry("The procedure has just been dropped"));
      try (OwnSettings unused = new OwnSettings(runner, stored.settings())) {
        program = new Program(runner, stored);
      }
      programs.put(Scope.fold(name), program);
    }
    return program;
  }

  private static boolean sumsRowCounts(Syntax syntax) throws SQLException {
    return RoutineLanguage.of(syntax).sumsRowCounts(syntax);
  }
}
