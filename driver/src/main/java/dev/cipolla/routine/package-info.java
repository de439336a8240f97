/**
 * Runs stored procedures over protected tables in the driver, where their values are readable.
 *
 * <p>A variable that holds protected data must never reach the server. A compiled routine is shared
 * between connections; each call has a frame of its own, on its connection's thread.
 */
@NullMarked
package dev.cipolla.routine;

import org.jspecify.annotations.NullMarked;
