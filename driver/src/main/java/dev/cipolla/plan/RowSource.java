package dev.cipolla.plan;

import org.jspecify.annotations.Nullable;

/**
 * A query after splitting: what the server does, and what is left to the driver.
 *
 * @param fetch null if no table is read
 * @param outerSlots how many values queries hand to their subqueries
 */
public record RowSource(@Nullable Fetch fetch, Step root, int outerSlots) {}
