/** What a run found, as results.json holds it, and the thresholds that judge it. */
@NullMarked
package dev.cipolla.jmeter.results;

import org.jspecify.annotations.NullMarked;
