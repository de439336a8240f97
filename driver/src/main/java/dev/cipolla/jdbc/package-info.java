/** Turns JDBC calls into calls of the engine, and its results into JDBC's. */
@NullMarked
package dev.cipolla.jdbc;

import org.jspecify.annotations.NullMarked;
