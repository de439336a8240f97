package dev.cipolla.routine;

import dev.cipolla.value.SqlType;
import org.jspecify.annotations.Nullable;

/** What a procedure can assign to. */
public sealed interface Target {
  /** A parameter or a declared variable. Each declaration is a variable of its own. */
  final class Local implements Target {
    private final String name;

    /** Null for a placeholder of the outermost CALL, which takes any value as it is. */
    private final @Nullable SqlType type;

    public Local(String name, @Nullable SqlType type) {
      this.name = name;
      this.type = type;
    }

    public String name() {
      return name;
    }

    public @Nullable SqlType type() {
      return type;
    }
  }

  /** A user variable, as written. It lives on the server. */
  record OnServer(String text) implements Target {}
}
