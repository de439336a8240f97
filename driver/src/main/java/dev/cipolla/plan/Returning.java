package dev.cipolla.plan;

/**
 * The rows that a write gives.
 *
 * @param clause ends each statement that writes the table
 * @param rows makes the result, and takes what those statements return in place of its one read
 */
public record Returning(ServerSql clause, Plan.Select rows) {}
