/**
 * The public API: the JDBC driver, its data source, and wrappers for existing connections.
 *
 * <p>The driver and its data source may be used by any thread, and a connection by one at a time.
 * They never hand out a key.
 */
@NullMarked
package dev.cipolla;

import org.jspecify.annotations.NullMarked;
