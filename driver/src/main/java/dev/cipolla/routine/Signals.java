package dev.cipolla.routine;

import dev.cipolla.error.Fault;
import dev.cipolla.value.Text;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;

/** Makes the error or warning that a SIGNAL or RESIGNAL raises. */
final class Signals {
  private Signals() {}

  static SQLException errorOf(Step.Signal signal, Machine machine, DiagnosticsArea diagnostics)
      throws SQLException {
    SQLException cause = signal.again() ? diagnostics.beingHandled() : null;
    if (signal.again() && cause == null) {
      return Fault.RESIGNAL_WITHOUT_HANDLER.error("RESIGNAL when handler not active");
    }
    String state = signal.state();
    int code = state == null ? 0 : signalledBy(state).code();
    String message = "Unhandled user-defined exception condition";
    Target spoken = new Target.Local("MESSAGE_TEXT", null);
    if (cause != null) {
      message = String.valueOf(cause.getMessage());
      code = state == null ? cause.getErrorCode() : code;
      state = state == null ? cause.getSQLState() : state;
    }
    if (signal.message() != null) {
      Value text = machine.evaluate(signal.message(), List.of(spoken));
      message = Text.of(required(text, "MESSAGE_TEXT"), text.type());
    }
    if (signal.code() != null) {
      Object number = required(machine.evaluate(signal.code(), List.of()), "MYSQL_ERRNO");
      code = number instanceof Number given ? given.intValue() : code;
    }
    state = String.valueOf(state);
    SQLException error =
        state.startsWith("01")
            ? new SQLWarning(message, state, code)
            : Fault.error(state, code, message);
    boolean secret =
        signal.message() != null
            ? machine.isSecret(spoken)
            : cause != null && DiagnosticsArea.hasSecretMessage(cause);
    return secret ? DiagnosticsArea.withSecretMessage(error) : error;
  }

  private static Fault signalledBy(String state) {
    return switch (state.substring(0, 2)) {
      case "01" -> Fault.SIGNALLED_WARNING;
      case "02" -> Fault.SIGNALLED_NOT_FOUND;
      default -> Fault.SIGNALLED_ERROR;
    };
  }

  private static Object required(Value value, String item) throws SQLException {
    if (value.content() == null) {
      throw Fault.BAD_SETTING_VALUE.error(
          "Variable '" + item + "' can't be set to the value of 'NULL'");
    }
    return value.content();
  }
}
