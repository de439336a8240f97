/**
 * Queries, their parameters and the generated HR data, over plain JDBC.
 *
 * <p>It must never depend on the encrypting driver, so that any two databases can be compared. All
 * worker threads share a {@code Feed}, and each has a {@code Session} of its own.
 */
@NullMarked
package dev.cipolla.jmeter.workload;

import org.jspecify.annotations.NullMarked;
