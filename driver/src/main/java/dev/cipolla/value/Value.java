package dev.cipolla.value;

import org.jspecify.annotations.Nullable;

/**
 * A constant or a parameter with its type. Text without a collation takes the connection's.
 *
 * @param content of the class that {@link Kind} names
 */
public record Value(SqlType type, @Nullable Object content) {
  public static final Value NULL = new Value(SqlType.NULL, null);

  /**
   * Types a Java value as MySQL types the literal that spells it. Types are coarse (text has no
   * length), because a plan is cached for each combination of them.
   */
  public static Value of(@Nullable Object content) {
    throw new UnsupportedOperationException();
  }

  @Override
  public String toString() {
    return "Value[" + type.kind() + "]";
  }
}
