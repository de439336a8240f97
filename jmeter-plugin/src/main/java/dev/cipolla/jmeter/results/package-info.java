/**
 * What a run found, as results.json holds it, and the thresholds that judge it.
 *
 * <p>The records' components are the file's field names, so they must never be renamed. Results are
 * snapshots that any thread may read.
 */
@NullMarked
package dev.cipolla.jmeter.results;

import org.jspecify.annotations.NullMarked;
