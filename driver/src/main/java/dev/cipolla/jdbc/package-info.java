/**
 * Turns JDBC calls into calls of the engine, and its results into JDBC's.
 *
 * <p>It never plans or retries a statement itself. As with the wrapped driver, one thread uses a
 * connection at a time, and another may only cancel or abort.
 */
@NullMarked
package dev.cipolla.jdbc;

import org.jspecify.annotations.NullMarked;
