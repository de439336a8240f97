/**
 * Times single operations on every combination of open and sealed onions.
 *
 * <p>A round must never leave a table changed, since later rounds would then do other work. The
 * main thread runs it, and one JMeter thread sends its requests.
 */
@NullMarked
package dev.cipolla.studies.layouts;

import org.jspecify.annotations.NullMarked;
