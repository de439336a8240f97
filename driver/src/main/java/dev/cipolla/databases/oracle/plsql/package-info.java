/**
 * Reads PL/SQL, MERGE and RETURNING into the steps that the interpreter runs.
 *
 * <p>Threads share those steps, so they never hold the values of one call.
 */
@NullMarked
package dev.cipolla.databases.oracle.plsql;

import org.jspecify.annotations.NullMarked;
