/** The JMeter test elements, and the threads and load machines behind them. */
@NullMarked
package dev.cipolla.jmeter.element;

import org.jspecify.annotations.NullMarked;
