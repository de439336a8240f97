package dev.cipolla.schema;

/**
 * A stored procedure over protected tables. It lives in the catalog, and the driver runs it.
 *
 * @param sql the whole CREATE PROCEDURE statement
 */
public record Procedure(String name, String sql) {}
