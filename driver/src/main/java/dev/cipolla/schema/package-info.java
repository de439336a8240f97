/**
 * Tables as applications see them, and where their columns are stored.
 *
 * <p>These records are immutable, and never talk to a server. Their text forms leave out defaults
 * and CHECKs, which may hold protected values. Any thread may use them.
 */
@NullMarked
package dev.cipolla.schema;

import org.jspecify.annotations.NullMarked;
