/**
 * The measuring commands: bench, serve, workload, predict, report and jmeter. They check their
 * options and call the packages below.
 *
 * <p>They must never print a URL's password. Each runs on the main thread.
 */
@NullMarked
package dev.cipolla.jmeter.cli;

import org.jspecify.annotations.NullMarked;
