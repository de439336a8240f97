/** Turns a log of real statements into a workload that holds none of their values. */
@NullMarked
package dev.cipolla.jmeter.traffic;

import org.jspecify.annotations.NullMarked;
