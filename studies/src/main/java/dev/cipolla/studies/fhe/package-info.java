/**
 * Measures arithmetic by gates under fully homomorphic encryption, beside Paillier and the driver.
 *
 * <p>The circuits are built here, and OpenFHE evaluates them in a Python process that must never
 * get the secret key. The main thread runs it all.
 */
@NullMarked
package dev.cipolla.studies.fhe;

import org.jspecify.annotations.NullMarked;
