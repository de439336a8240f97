package dev.cipolla.dialect;

/** How one database treats definitions, where another does not. */
public enum SchemaTrait {
  /** A definition is part of the open transaction, and is rolled back with it. */
  DEFINES_IN_TRANSACTIONS,
  /** A new column always comes last, so that the stored order says nothing of the declared one. */
  APPENDS_COLUMNS,
  /** Text of any length can be a key. */
  INDEXES_WHOLE_TEXTS,
  /** A table that is made of a query takes over neither defaults nor NOT NULL. */
  COPIES_TYPES_ALONE,
  /**
   * Indexes and constraints go when one of their columns is dropped, and follow it when it is
   * renamed.
   */
  DROPS_WITH_COLUMNS,
  /** A default is an expression whose constants may be cast. */
  CASTS_DEFAULTS
}
