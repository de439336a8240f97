/**
 * Oracle's types, conversions and functions.
 *
 * <p>All threads share a resolved function through its plan, so what one run remembers goes into
 * its context.
 */
@NullMarked
package dev.cipolla.databases.oracle.eval;

import org.jspecify.annotations.NullMarked;
