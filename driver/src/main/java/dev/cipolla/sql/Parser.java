package dev.cipolla.sql;

import java.sql.SQLException;

/** Parses the SQL that the catalog stores. No literal is lifted. */
public final class Parser {
  private Parser() {}

  public static Query query(String sql, Syntax syntax) throws SQLException {
    throw new UnsupportedOperationException();
  }

  public static Expr expression(String sql, Syntax syntax) throws SQLException {
    throw new UnsupportedOperationException();
  }
}
