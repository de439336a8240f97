/**
 * The one bounded map that the driver's caches use.
 *
 * <p>It knows nothing of SQL, and any thread may use it.
 */
@NullMarked
package dev.cipolla.cache;

import org.jspecify.annotations.NullMarked;
