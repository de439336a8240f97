/**
 * What the reruns of published experiments share: databases, timing and the report. Unlike the
 * plugin, they call the driver's internal classes.
 *
 * <p>A study must never publish figures after a check has failed, or remove a database that it did
 * not create. It runs on the main thread, and its requests go through one JMeter thread.
 */
@NullMarked
package dev.cipolla.studies;

import org.jspecify.annotations.NullMarked;
