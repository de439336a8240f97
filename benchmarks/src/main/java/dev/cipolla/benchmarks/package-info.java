/** Benchmarks of the driver. Each gives ratios that were measured side by side in one run. */
@NullMarked
package dev.cipolla.benchmarks;

import org.jspecify.annotations.NullMarked;
