/** Queries, their parameters and the HR data, over plain JDBC. */
@NullMarked
package dev.cipolla.jmeter.workload;

import org.jspecify.annotations.NullMarked;
