package dev.cipolla.value;

import java.sql.SQLException;

/** Finds collations by name. */
@FunctionalInterface
public interface Collations {
  /** Refuses a collation whose order the driver cannot reproduce exactly. */
  Collation get(String name) throws SQLException;
}
