/**
 * The interfaces through which a database is queried, described and altered, and the parts that
 * several databases share. Each implements them in its folder under {@code databases}.
 *
 * <p>It sends only what its callers give it, on the caller's thread and connection.
 */
@NullMarked
package dev.cipolla.dialect;

import org.jspecify.annotations.NullMarked;
