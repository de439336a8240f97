package dev.cipolla.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The kind of result sets that a statement was asked for. A holdability of 0 is the default. */
record ResultOptions(int type, int concurrency, int holdability) {
  static final ResultOptions DEFAULT =
      new ResultOptions(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY, 0);

  boolean scrolls() {
    return type != ResultSet.TYPE_FORWARD_ONLY;
  }

  Statement createStatement(Connection raw) throws SQLException {
    if (holdability != 0) {
      return raw.createStatement(type, concurrency, holdability);
    }
    return this == DEFAULT ? raw.createStatement() : raw.createStatement(type, concurrency);
  }
}
