/** The evaluation method: steady state, knee, stable rate and mix models. No JMeter, no JDBC. */
@NullMarked
package dev.cipolla.jmeter.method;

import org.jspecify.annotations.NullMarked;
