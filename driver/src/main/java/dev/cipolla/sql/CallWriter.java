package dev.cipolla.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes an {@link Expr.Call} back as SQL. */
public final class CallWriter {
  private CallWriter() {}

  /** Takes arguments that are safe as operands, and gives text that is one too. */
  public static String write(
      String name, @Nullable String option, List<String> arguments, Syntax syntax) {
    throw new UnsupportedOperationException();
  }
}
