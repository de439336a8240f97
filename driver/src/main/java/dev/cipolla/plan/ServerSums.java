package dev.cipolla.plan;

/** When the server adds a {@code sum} column's Paillier cells, if it has the functions. */
public enum ServerSums {
  /** Where that is estimated to be faster than sending the rows. */
  AUTO,
  ALWAYS,
  NEVER
}
