/**
 * PostgreSQL's tokens, operators and labels.
 *
 * <p>A parser serves one statement on one thread, and no error holds a literal.
 */
@NullMarked
package dev.cipolla.databases.postgresql.syntax;

import org.jspecify.annotations.NullMarked;
