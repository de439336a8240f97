/**
 * A connection's state: routes each statement, plans it again when definitions change, and keeps
 * the caches that connections share.
 *
 * <p>A statement must never pass through unchanged if it may name something protected. A session
 * serves one thread at a time; the caches serve all.
 */
@NullMarked
package dev.cipolla.engine;

import org.jspecify.annotations.NullMarked;
