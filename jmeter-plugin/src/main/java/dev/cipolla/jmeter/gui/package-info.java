/**
 * The elements' panels in JMeter's GUI.
 *
 * <p>Saved .jmx files name these classes, so they must never be renamed. They measure nothing, and
 * only Swing's event thread uses them.
 */
@NullMarked
package dev.cipolla.jmeter.gui;

import org.jspecify.annotations.NullMarked;
