package dev.cipolla.sql;

import java.util.List;

/**
 * A query or write with the clauses that only the application's own statement can have.
 *
 * @param into the user variables after INTO, as {@link VariableName#of} spells them
 * @param countsAllRows whether it has SQL_CALC_FOUND_ROWS
 */
public record TopLevel(Statement statement, List<String> into, boolean countsAllRows) {
  /** The query without its LIMIT, whose rows {@link #countsAllRows} counts. */
  public Statement unlimited() {
    Query query = ((Statement.Select) statement).query();
    return new Statement.Select(
        new Query(query.with(), query.body(), query.orderBy(), null, null, query.lock()));
  }

  public static TopLevel of(Statement statement) {
    return new TopLevel(statement, List.of(), false);
  }
}
