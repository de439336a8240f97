/**
 * Measures partial order-preserving encoding (Roche, Apon, Choi and Yerukhimovich, 2016) beside the
 * driver's ways to answer a range.
 *
 * <p>It is here for comparison, and must never protect data. The main thread is the client; each
 * server has a thread of its own, and must never be given a key.
 */
@NullMarked
package dev.cipolla.studies.pope;

import org.jspecify.annotations.NullMarked;
