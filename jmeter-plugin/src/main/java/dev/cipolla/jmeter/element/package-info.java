/**
 * The JMeter test elements, and the threads and load machines behind them.
 *
 * <p>Saved .jmx files name the elements' classes and settings, so those must never be renamed. Each
 * Cipolla thread group has one coordinator thread, which sends its experiment to the listener, and
 * worker threads, which run the samples. In remote mode the listener is in another JVM, and calls
 * back over RMI.
 */
@NullMarked
package dev.cipolla.jmeter.element;

import org.jspecify.annotations.NullMarked;
