/** The elements' panels in JMeter's GUI. */
@NullMarked
package dev.cipolla.jmeter.gui;

import org.jspecify.annotations.NullMarked;
