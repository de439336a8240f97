package dev.cipolla.value;

/** Where a constant falls among the values that a column can hold. Constants are never rounded. */
public sealed interface Position {
  /** Equal to {@code value}, which the column's encoding can express (text of any length). */
  record At(Object value) implements Position {}

  /** Above {@code value} and below the next value of the column's type, if there is one. */
  record After(Object value) implements Position {}

  /** Below every value. */
  record BeforeAll() implements Position {}

  /** Every comparison with it is NULL. */
  record Unknown() implements Position {}
}
