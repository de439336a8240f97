/** Computes in the driver what the database would have computed, with its types and NULL rules. */
@NullMarked
package dev.cipolla.eval;

import org.jspecify.annotations.NullMarked;
