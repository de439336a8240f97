package dev.cipolla.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Prepares a statement on the wrapped connection, with the overload that the application used. */
@FunctionalInterface
interface Preparer {
  PreparedStatement prepare(Connection raw, String sql) throws SQLException;
}
