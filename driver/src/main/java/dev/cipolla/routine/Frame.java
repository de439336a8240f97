package dev.cipolla.routine;

import dev.cipolla.value.Value;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variables and open cursors of one activation of a routine. */
final class Frame {
  /** Null for the statement that makes the outermost call. */
  final @Nullable Routine routine;

  final @Nullable Frame caller;

  /** The account that it runs as; null for the connection's. */
  final @Nullable String account;

  final Map<Target.Local, Value> values = new HashMap<>();
  final Map<Step.Label, Iterator<List<Value>>> cursors = new HashMap<>();

  /** The rows that PL/SQL's open cursors have left. */
  final Map<Target.Local, Iterator<List<Value>>> namedCursors = new HashMap<>();

  Frame(@Nullable Routine routine, @Nullable Frame caller, @Nullable String account) {
    this.routine = routine;
    this.caller = caller;
    this.account = account;
  }

  /** How often a routine is active in this frame and those that called it. */
  int activations(String name) {
    int count = 0;
    for (Frame frame = this; frame != null; frame = frame.caller) {
      count += frame.routine != null && frame.routine.signature().name().equals(name) ? 1 : 0;
    }
    return count;
  }

  /** False for a routine that another one has called. */
  boolean isCalledByStatement() {
    return caller != null && caller.routine == null;
  }
}
