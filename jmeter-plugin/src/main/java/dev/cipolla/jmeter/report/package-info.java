/**
 * Tables, charts and pages, and the report that is made of them.
 *
 * <p>It must never measure, so that a saved results.json gives the same report, and must escape all
 * text that comes from a user. A page or table belongs to the thread that builds it.
 */
@NullMarked
package dev.cipolla.jmeter.report;

import org.jspecify.annotations.NullMarked;
