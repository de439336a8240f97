package dev.cipolla.routine;

import dev.cipolla.exec.Control;
import dev.cipolla.exec.Runner;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.List;

/** A trigger or function, with what must stay secret in it for one choice of secret parameters. */
record Analysis(Program program, Secrecy secrecy) {
  /**
   * Refuses the routine if it would show the server a secret.
   *
   * @param secret the parameters that bring protected data
   * @param stored those whose last values go into protected data
   */
  static Analysis of(
      Runner runner, Routine routine, List<Target.Local> secret, List<Target.Local> stored)
      throws SQLException {
    try (OwnSettings unused = new OwnSettings(runner, routine.settings())) {
      Program program = new Program(runner, routine);
      Secrecy secrecy = program.secrecy().copy();
      secret.forEach(secrecy::declare);
      stored.forEach(secrecy::markAsFlowingIntoProtectedColumn);
      if (!secret.isEmpty() || !stored.isEmpty()) {
        secrecy.learn(runner, program.steps());
      }
      return new Analysis(program, secrecy);
    }
  }

  /** The statement around it sees to it that a failure leaves nothing half done. */
  Machine run(Runner runner, List<Value> values, boolean converts, Control control)
      throws SQLException {
    Machine machine = new Machine(runner, secrecy, control, null, null);
    new Interpreter(program, machine, control).invoke(program.entry(), values, converts);
    return machine;
  }
}
