/**
 * The operators of H2 in its default mode.
 *
 * <p>All threads share a resolved function through its plan, so what one run remembers goes into
 * its context.
 */
@NullMarked
package dev.cipolla.databases.h2.eval;

import org.jspecify.annotations.NullMarked;
