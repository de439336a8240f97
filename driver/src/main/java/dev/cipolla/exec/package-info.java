/**
 * Runs plans: server statements, the operators that finish them, and writes.
 *
 * <p>A write of several statements must be all or nothing, and no step may hold more than its
 * limits. An execution belongs to one thread, and only its cancellation comes from another.
 */
@NullMarked
package dev.cipolla.exec;

import org.jspecify.annotations.NullMarked;
