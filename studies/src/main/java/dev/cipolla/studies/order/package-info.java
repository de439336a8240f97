/**
 * Measures what order-preserving encryption costs in three applications.
 *
 * <p>Boldyreva's scheme is here for comparison, and must never protect data. The main thread runs
 * it, and one JMeter thread sends its requests.
 */
@NullMarked
package dev.cipolla.studies.order;

import org.jspecify.annotations.NullMarked;
