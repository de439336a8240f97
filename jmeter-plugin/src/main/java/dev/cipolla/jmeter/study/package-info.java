/** What the reruns of published experiments share: databases, timing and the report. */
@NullMarked
package dev.cipolla.jmeter.study;

import org.jspecify.annotations.NullMarked;
