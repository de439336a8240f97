package dev.cipolla.routine;

import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Control;
import dev.cipolla.schema.Names;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the steps of a program: its control flow, handlers, cursors and calls. */
public final class Interpreter {
  /** The handlers of a block, and those around it. */
  private record Handlers(Step.Block block, @Nullable Handlers outer) {}

  /** Carries an error past the handlers that were already passed over. */
  private static final class Unhandled extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final SQLException error;

    Unhandled(SQLException error) {
      super(null, null, false, false);
      this.error = error;
    }
  }

  private final Program program;
  private final Machine machine;
  private final RowReads reads;
  private final Control control;
  private @Nullable ServerProcedures onServer;
  private final Map<String, String> savepoints = new HashMap<>(0);
  private boolean survivedPartialWrite;
  private final DiagnosticsArea diagnostics = new DiagnosticsArea();

  public Interpreter(Program program, Machine machine, Control control) {
    this.program = program;
    this.machine = machine;
    this.reads = new RowReads(machine);
    this.control = control;
  }

  /** Runs a body whose parameters are set. */
  public void run(Routine routine) throws SQLException {
    try {
      run(routine.body(), null);
    } catch (Unhandled unhandled) {
      throw unhandled.error;
    }
  }

  /** Runs the outermost call. If the driver has to give it up, none of its pending work stays. */
  void callFromClient(Step.Call call) throws SQLException {
    CallTransaction transaction = machine.transaction().orElse(null);
    try {
      call(call);
    } catch (SQLException | RuntimeException | Error e) {
      if (transaction != null && e instanceof SQLException error && !isFatal(error)) {
        transaction.keep();
      } else if (transaction != null) {
        transaction.undo(e);
      }
      throw e;
    }
    if (transaction != null) {
      transaction.keep();
    }
  }

  private void call(Step.Call call) throws SQLException {
    Routine callee = program.callee(call);
    if (callee == null) {
      callServer(call);
      return;
    }
    Optional<ServerRoutines> server = machine.runner().dialect().schemas().routines(machine.raw());
    String name = callee.signature().name();
    if (server.isPresent() && machine.frame().account == null) {
      server.get().requireExecute(name, callee.parameters().size());
    }
    int active = machine.frame().activations(name);
    if (active > 0 && server.isEmpty()) {
      throw Errors.refusal("the procedure " + name + ", which calls itself", "Write it as a loop.");
    }
    int limit = active == 0 ? 0 : server.orElseThrow().recursionLimit();
    if (active > limit) {
      throw Fault.ROUTINE_RECURSION_LIMIT.error(
          "Recursive limit " + limit + " was exceeded for routine " + name);
    }
    List<@Nullable Target> outputs = outputs(call, callee);
    List<Value> values = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      boolean out = callee.mode(i) == Signature.Mode.OUT;
      List<Target> parameter = List.of(callee.parameters().get(i));
      values.add(out ? Value.NULL : machine.evaluate(call.arguments().get(i), parameter));
    }
    invoke(callee, values, true);
    for (int i = 0; i < outputs.size(); i++) {
      Target output = outputs.get(i);
      if (output != null) {
        machine.note(output, machine.isSecret(callee.parameters().get(i)));
        machine.set(output, values.get(i));
      }
    }
  }

  /**
   * Runs a routine in a new frame, and puts the last values of its parameters into the list.
   *
   * @param converts false if the values have the types of the parameters already
   */
  void invoke(Routine callee, List<Value> values, boolean converts) throws SQLException {
    machine.enter(callee);
    try {
      for (int i = 0; i < values.size(); i++) {
        if (converts) {
          machine.set(callee.parameters().get(i), values.get(i));
        } else {
          machine.initialise(callee.parameters().get(i), values.get(i));
        }
      }
      activate(callee, values);
    } finally {
      machine.leave();
    }
  }

  private void activate(Routine callee, List<Value> values) throws SQLException {
    Target.Local user = callee.currentUser();
    if (user != null) {
      String account = machine.frame().account;
      Sql connected = Sql.of(Expr.Call.of("CURRENT_USER"), Map.of());
      Value name = account != null ? Value.of(account) : machine.evaluate(connected, List.of());
      machine.initialise(user, new Value(Objects.requireNonNull(user.type()), name.content()));
    }
    try (OwnSettings settings = new OwnSettings(machine.runner(), callee.settings())) {
      if (machine.isWithinStatement() && machine.frame().isCalledByStatement()) {
        settings.linger();
      }
      run(callee);
    }
    if (survivedPartialWrite && machine.frame().isCalledByStatement()) {
      throw Errors.refusal(
          "to let a handler of "
              + callee.signature().name()
              + " go on after a write of several rows has failed, of which the database would keep some",
          "Use IGNORE, write one row at a time, or RESIGNAL.");
    }
    for (int i = 0; i < values.size(); i++) {
      values.set(i, machine.get(callee.parameters().get(i)));
    }
  }

  /** Checks a call, and gives what receives each OUT parameter. */
  private List<@Nullable Target> outputs(Step.Call call, Routine callee) throws SQLException {
    String name = callee.signature().name();
    int expected = callee.parameters().size();
    if (call.arguments().size() != expected) {
      String counts = "; expected " + expected + ", got " + call.arguments().size();
      throw Fault.ARGUMENT_COUNT.error(
          "Incorrect number of arguments for PROCEDURE " + name + counts);
    }
    List<@Nullable Target> outputs = new ArrayList<>();
    for (int i = 0; i < expected; i++) {
      boolean in = callee.mode(i) == Signature.Mode.IN;
      Target target = in ? null : call.arguments().get(i).asTarget();
      if (!in && target == null) {
        String argument = "OUT or INOUT argument " + (i + 1) + " for routine " + name;
        throw Fault.NOT_A_VARIABLE.error(argument + " is not a variable");
      }
      outputs.add(target);
    }
    return outputs;
  }

  /** Arguments travel in user variables, as any of them may be an OUT parameter. */
  private void callServer(Step.Call call) throws SQLException {
    if (onServer == null) {
      onServer = new ServerProcedures();
    }
    machine.runner().nesting().flush();
    boolean ends = onServer.inspect(machine.runner(), call.name()).endsTransactions();
    if (ends && machine.isWithinStatement()) {
      throw Errors.refusal(
          "to call "
              + String.join(".", call.name())
              + " from a trigger or function, as it cannot rule out that it ends the transaction",
          "Let this user read its definition, and keep COMMIT and DDL out of it.");
    }
    CallTransaction transaction = machine.transaction().orElse(null);
    if (transaction != null) {
      transaction.beforeWrite();
      if (ends) {
        transaction.commitIfAutomatic();
      }
    }
    List<String> names = new ArrayList<>();
    for (Sql argument : call.arguments()) {
      Target.OnServer carrier = new Target.OnServer("@cipolla_argument_" + names.size());
      if (argument.asTarget() instanceof Target.OnServer own) {
        carrier = own;
      } else {
        machine.set(carrier, machine.evaluate(argument, List.of(carrier)));
      }
      names.add(carrier.text());
    }
    List<String> quoted = call.name().stream().map(n -> "`" + n.replace("`", "``") + "`").toList();
    machine.run("CALL " + String.join(".", quoted) + "(" + String.join(", ", names) + ")");
    for (int i = 0; i < names.size(); i++) {
      if (call.arguments().get(i).asTarget() instanceof Target.Local local) {
        Sql carrier = Sql.of(new Expr.Variable(names.get(i)), Map.of());
        machine.set(local, machine.evaluate(carrier, List.of(local)));
      }
    }
  }

  /** Gives the jump that ended the step early, if any. */
  private Step.@Nullable Jump run(Step step, @Nullable Handlers handlers) {
    try {
      control.check();
      if (step instanceof Step.Jump jump) {
        return jump;
      } else if (step instanceof Step.Block block) {
        return block(block, handlers);
      } else if (step instanceof Step.Loop loop) {
        return loop(loop, handlers);
      } else if (step instanceof Step.Choice choice) {
        return run(chosen(choice), handlers);
      } else if (step instanceof Step.Return done) {
        perform(done.result());
        return new Step.Jump(done.body(), false);
      } else if (step instanceof Step.Diagnose diagnose) {
        diagnostics.run(diagnose, machine);
        return null;
      }
      Control.Mark start = control.mark();
      perform(step);
      noteWarnings(step, start);
      return null;
    } catch (SQLException e) {
      diagnostics.replace(List.of(e));
      if (!(e instanceof SQLWarning)) {
        machine.failed();
      }
      return handle(e, handlers);
    }
  }

  /** A statement that only sets variables may leave the conditions of the one before it. */
  private void noteWarnings(Step step, Control.Mark start) {
    if (control.mark().kept() > start.kept()) {
      diagnostics.replace(
          control.conditionsSince(start).stream()
              .<SQLException>map(kept -> new SQLWarning(kept.message(), "HY000", kept.code()))
              .toList());
    } else if (!(step instanceof Step.Assign) || !program.keepsConditionsOverAssignments()) {
      diagnostics.replace(List.of());
    }
  }

  private Step.@Nullable Jump run(List<Step> body, @Nullable Handlers handlers) {
    for (Step step : body) {
      Step.Jump jump = run(step, handlers);
      if (jump != null) {
        return jump;
      }
    }
    return null;
  }

  private Step.@Nullable Jump block(Step.Block block, @Nullable Handlers outer) {
    Step.Jump jump = run(block.declarations(), outer);
    if (jump == null) {
      jump = run(block.body(), new Handlers(block, outer));
    }
    return jump != null && jump.label() == block.label() ? null : jump;
  }

  private Step.@Nullable Jump loop(Step.Loop loop, @Nullable Handlers handlers)
      throws SQLException {
    while (loop.before() == null || machine.holds(loop.before())) {
      Step.Jump jump = run(loop.body(), handlers);
      if (jump != null && jump.label() != loop.label()) {
        return jump;
      }
      boolean ends =
          jump != null ? !jump.iterate() : loop.until() != null && machine.holds(loop.until());
      if (ends) {
        break;
      }
      control.check();
    }
    return null;
  }

  private List<Step> chosen(Step.Choice choice) throws SQLException {
    for (Step.Branch branch : choice.branches()) {
      if (machine.holds(branch.condition())) {
        return branch.body();
      }
    }
    if (choice.otherwise() == null) {
      throw Fault.CASE_NOT_FOUND.error("Case not found for CASE statement");
    }
    return choice.otherwise();
  }

  private Step.@Nullable Jump handle(SQLException error, @Nullable Handlers innermost) {
    for (Handlers scope = innermost; scope != null && !isFatal(error); scope = scope.outer()) {
      Step.Handler handler = closest(scope.block().handlers(), error);
      if (handler != null) {
        survivedPartialWrite |= machine.runner().nesting().mayBePartlyDone(error);
        diagnostics.enterHandler(error);
        try {
          Step.Jump jump = run(handler.body(), scope.outer());
          return jump == null && handler.exits()
              ? new Step.Jump(scope.block().label(), false)
              : jump;
        } finally {
          diagnostics.leaveHandler();
        }
      }
    }
    if (error instanceof SQLWarning warning) {
      control.warn(warning);
      return null;
    }
    throw new Unhandled(error);
  }

  /** A handler must not hide an error that the plain database would not have had. */
  private boolean isFatal(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    return error instanceof SQLTimeoutException
        || error.getErrorCode() == 0
        || machine.transaction().filter(open -> open.isLostBy(error)).isPresent()
        || (state.equals("40001") && machine.isWithinStatement())
        || state.equals("70100");
  }

  private static Step.@Nullable Handler closest(List<Step.Handler> handlers, SQLException error) {
    Step.Handler closest = null;
    int best = 0;
    for (Step.Handler handler : handlers) {
      for (Step.Condition condition : handler.conditions()) {
        if (condition.match(error) > best) {
          best = condition.match(error);
          closest = handler;
        }
      }
    }
    return closest;
  }

  private void perform(Step step) throws SQLException {
    if (step instanceof Step.Action action) {
      action.work().run(machine);
    } else if (step instanceof Step.Assign assign) {
      Value value = machine.evaluate(assign.value(), assign.targets());
      for (Target target : assign.targets()) {
        machine.set(target, value);
      }
    } else if (step instanceof Step.Run run) {
      machine.run(run.sql());
    } else if (step instanceof Step.Verbatim verbatim) {
      machine.run(verbatim, program.steps());
    } else if (step instanceof Step.SelectInto select) {
      reads.selectInto(select);
    } else if (step instanceof Step.Call call) {
      call(call);
    } else if (step instanceof Step.Transaction transaction) {
      if (transaction.ends() && machine.isWithinStatement()) {
        throw Units.of(machine.runner().dialect().syntax()).isPresent()
            ? Errors.refusal(
                "to end the transaction within a function or trigger", "Leave that to the caller.")
            : Machine.commitInStatement();
      } else if (machine.transaction().isPresent()) {
        machine.transaction().get().before(transaction.sql());
      }
      machine.run(
          machine.isWithinStatement() ? withOwnSavepoint(transaction.sql()) : transaction.sql());
    } else if (step instanceof Step.Signal signal) {
      throw Signals.errorOf(signal, machine, diagnostics);
    } else if (step instanceof Step.Open open) {
      reads.open(open.cursor());
    } else if (step instanceof Step.Fetch fetch) {
      reads.fetch(fetch);
    } else if (step instanceof Step.Close close
        && machine.frame().cursors.remove(close.cursor().identity()) == null
        && !close.silent()) {
      throw RowReads.notOpen();
    }
  }

  /** A trigger or function has savepoints of its own, which must not replace the application's. */
  private String withOwnSavepoint(String sql) throws SQLException {
    Syntax syntax = machine.runner().dialect().syntax();
    List<Token> tokens = Lexer.tokenize(sql, syntax);
    Token name = tokens.get(tokens.size() - 1);
    String own =
        savepoints.computeIfAbsent(
            Scope.fold(name.text()), unused -> "cipolla_own_" + Names.random(8));
    return sql.substring(0, name.start()) + own;
  }
}
