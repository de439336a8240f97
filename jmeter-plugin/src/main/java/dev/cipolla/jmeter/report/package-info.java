/** Tables, charts and pages, and the report that is made of them. */
@NullMarked
package dev.cipolla.jmeter.report;

import org.jspecify.annotations.NullMarked;
