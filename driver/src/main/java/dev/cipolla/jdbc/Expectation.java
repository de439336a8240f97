package dev.cipolla.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Set;

/** What an execute method returns, and which statements it therefore rejects before they run. */
record Expectation<T>(Set<String> rejectedVerbs, String state, String complaint, Answer<T> answer) {
  /** Picks the method's result. */
  @FunctionalInterface
  interface Answer<T> {
    T from(Results results);
  }

  static final Expectation<Boolean> ANY =
      new Expectation<>(Set.of(), "", "", results -> results.rows() != null);

  static final Expectation<ResultSet> ROWS =
      new Expectation<>(
          Set.of(
              "INSERT",
              "UPDATE",
              "DELETE",
              "REPLACE",
              "CREATE",
              "ALTER",
              "DROP",
              "RENAME",
              "TRUNCATE",
              "SET",
              "DO",
              "LOCK"),
          "S1009",
          "Statement.executeQuery() cannot issue statements that do not produce result sets.",
          Results::rowsOrEmpty);

  static final Expectation<Long> COUNT =
      new Expectation<>(
          Set.of("SELECT", "TABLE", "VALUES", "SHOW", "DESCRIBE", "DESC", "EXPLAIN"),
          "01S03",
          "Can not issue executeUpdate() or executeLargeUpdate() with statements that produce result sets",
          Results::count);

  void check(String verb) throws SQLException {
    if (rejectedVerbs.contains(verb)) {
      throw new SQLException(complaint, state);
    }
  }

  /** For a driver that runs the statement first. */
  T judge(Results results) throws SQLException {
    if (equals(ROWS) && results.rows() == null) {
      throw new SQLException("No results were returned by the query.", "02000");
    } else if (equals(COUNT) && results.rows() != null) {
      throw new SQLException("A result was returned when none was expected.", "0100E");
    }
    return answer.from(results);
  }
}
