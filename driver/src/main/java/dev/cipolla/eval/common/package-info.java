/**
 * What the databases' rules share: logic, predicates, choices, LIKE and the plain aggregates.
 *
 * <p>All threads share a resolved function through its plan, so what one run remembers goes into
 * its context.
 */
@NullMarked
package dev.cipolla.eval.common;

import org.jspecify.annotations.NullMarked;
