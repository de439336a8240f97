/**
 * Measures the speed of Paillier variants.
 *
 * <p>They are for comparison, and must never protect data: some are weak. The main thread runs the
 * study, and starts further threads for the timings that ask for them.
 */
@NullMarked
package dev.cipolla.studies.paillier;

import org.jspecify.annotations.NullMarked;
