/**
 * PostgreSQL's types, and its rules for computing with them. What is not known exactly is refused.
 *
 * <p>All of it is immutable and shared between threads, and no error holds a value.
 */
@NullMarked
package dev.cipolla.databases.postgresql.eval;

import org.jspecify.annotations.NullMarked;
