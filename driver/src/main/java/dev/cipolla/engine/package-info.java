/** A connection's state: routes each statement, and keeps the caches that connections share. */
@NullMarked
package dev.cipolla.engine;

import org.jspecify.annotations.NullMarked;
