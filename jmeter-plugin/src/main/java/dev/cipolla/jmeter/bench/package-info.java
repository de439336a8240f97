/** Sets up databases and runs the JMeter plans on them. */
@NullMarked
package dev.cipolla.jmeter.bench;

import org.jspecify.annotations.NullMarked;
