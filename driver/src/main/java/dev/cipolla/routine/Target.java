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

    /** The plain column that it stands for in a trigger. The server sees its values anyway. */
    private final @Nullable String plainColumn;

    public Local(String name, @Nullable SqlType type) {
      this(name, type, null);
    }

    Local(String name, @Nullable SqlType type, @Nullable String plainColumn) {
      this.name = name;
      this.type = type;
      this.plainColumn = plainColumn;
    }

    @Nullable String plainColumn() {
      return plainColumn;
    }

    public String name() {
      return name;
    }

    public @Nullable SqlType type() {
      return type;
    }
  }

  /**
   * A user variable, as written. The session keeps it from the server if its value is protected.
   */
  record OnServer(String text) implements Target {}
}
