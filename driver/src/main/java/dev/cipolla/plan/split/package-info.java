/**
 * Splits a bound query into SQL for the server and steps for the driver.
 *
 * <p>It must never put a secret constant into that SQL, which {@code PlanChecker} confirms. One
 * thread splits a query, and all may run the outcome.
 */
@NullMarked
package dev.cipolla.plan.split;

import org.jspecify.annotations.NullMarked;
