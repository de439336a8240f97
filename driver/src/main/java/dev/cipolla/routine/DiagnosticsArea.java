package dev.cipolla.routine;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The conditions that GET DIAGNOSTICS tells a routine about. */
public final class DiagnosticsArea {
  /** Stands for the text of any SIGNAL, while it is worked out which variables are secret. */
  static final Target.Local MESSAGE = new Target.Local("MESSAGE_TEXT", null);

  static final Set<String> STATEMENT_ITEMS = Set.of("NUMBER", "ROW_COUNT");
  static final Set<String> CONDITION_ITEMS =
      Set.of("RETURNED_SQLSTATE", "MYSQL_ERRNO", "MESSAGE_TEXT");

  /** Marks a signal whose message is made from protected data. */
  private static final class SecretMessage extends Exception {
    private static final long serialVersionUID = 1;

    SecretMessage() {
      super("The message holds protected data", null, false, false);
    }
  }

  private List<SQLException> current = List.of();
  private final Deque<SQLException> beingHandled = new ArrayDeque<>();

  /** The state that the server would report. */
  public static String stateOf(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    // Connector/J reports these errors under another state than the server's.
    if (!state.equals("22001") || Fault.TOO_LONG.is(error)) {
      return state;
    }
    return Fault.BAD_TEMPORAL.is(error)
        ? "22007"
        : Fault.DIVISION_BY_ZERO.is(error) ? "22012" : "22003";
  }

  static SQLException withSecretMessage(SQLException signal) {
    signal.addSuppressed(new SecretMessage());
    return signal;
  }

  public static boolean hasSecretMessage(SQLException condition) {
    return Stream.of(condition.getSuppressed()).anyMatch(SecretMessage.class::isInstance);
  }

  /** Takes the conditions of the statement that has just run. */
  void replace(List<SQLException> conditions) {
    current = conditions;
  }

  void enterHandler(SQLException condition) {
    beingHandled.push(condition);
  }

  void leaveHandler() {
    beingHandled.pop();
    current = List.of();
  }

  @Nullable SQLException beingHandled() {
    return beingHandled.peek();
  }

  void run(Step.Diagnose step, Machine machine) throws SQLException {
    if (step.stacked() && beingHandled.isEmpty()) {
      throw Fault.NO_ACTIVE_HANDLER.error("GET STACKED DIAGNOSTICS when handler not active");
    }
    List<SQLException> conditions = step.stacked() ? List.of(beingHandled.element()) : current;
    if (step.condition() == null) {
      for (Step.Item item : step.items()) {
        machine.note(item.target(), false);
        machine.set(
            item.target(),
            Value.of(item.name().equals("NUMBER") ? conditions.size() : machine.rowCount()));
      }
      return;
    }
    Object number = machine.evaluate(step.condition(), List.of()).content();
    int index = number instanceof Number given ? given.intValue() - 1 : -1;
    if (index < 0 || index >= conditions.size()) {
      // The statement succeeds, and leaves its targets as they are.
      current =
          Stream.concat(
                  current.stream(),
                  Stream.of(Fault.BAD_CONDITION_NUMBER.error("Invalid condition number")))
              .toList();
      return;
    }
    SQLException condition = conditions.get(index);
    for (Step.Item item : step.items()) {
      machine.note(
          item.target(), item.name().equals("MESSAGE_TEXT") && hasSecretMessage(condition));
      switch (item.name()) {
        case "RETURNED_SQLSTATE" -> machine.set(item.target(), Value.of(stateOf(condition)));
        case "MESSAGE_TEXT" -> machine.set(item.target(), Value.of(Errors.ownWords(condition)));
        default -> machine.set(item.target(), Value.of(condition.getErrorCode()));
      }
    }
  }
}
