/** The public API: the JDBC driver, its data source, and wrappers for existing connections. */
@NullMarked
package dev.cipolla;

import org.jspecify.annotations.NullMarked;
