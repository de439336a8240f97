/**
 * Sets up databases and runs the JMeter plans on them, for {@code cipolla bench} and the studies.
 *
 * <p>It must never remove a database that it did not create, or leave a password where another user
 * can read it. The command's thread uses it; Ctrl-C arrives on a second one, through {@link
 * dev.cipolla.jmeter.bench.Interruption}.
 */
@NullMarked
package dev.cipolla.jmeter.bench;

import org.jspecify.annotations.NullMarked;
