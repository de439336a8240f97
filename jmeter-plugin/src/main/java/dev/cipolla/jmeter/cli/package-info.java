/** The measuring commands: bench, predict, report and jmeter. */
@NullMarked
package dev.cipolla.jmeter.cli;

import org.jspecify.annotations.NullMarked;
