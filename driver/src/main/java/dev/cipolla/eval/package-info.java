/**
 * Computes in the driver what the database would have computed, with its types and NULL rules.
 *
 * <p>It never guesses: what it does not know, it leaves to the server or has refused. All threads
 * share an evaluator through its plan, so what one run remembers goes into its context.
 */
@NullMarked
package dev.cipolla.eval;

import org.jspecify.annotations.NullMarked;
