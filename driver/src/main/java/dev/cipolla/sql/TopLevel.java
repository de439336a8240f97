package dev.cipolla.sql;

import java.util.List;

/**
 * A query or write with the clauses that only the application's own statement can have.
 *
 * @param into the user variables after INTO, as {@link VariableName#of} spells them
 * @param countsAllRows whether it has SQL_CALC_FOUND_ROWS
 */
public record TopLevel(Statement statement, List<String> into, boolean countsAllRows) {
  public static TopLevel of(Statement statement) {
    return new TopLevel(statement, List.of(), false);
  }
}
