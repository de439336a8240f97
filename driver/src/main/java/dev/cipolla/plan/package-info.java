/**
 * Binds statements to the schema, and splits their work between server and driver.
 *
 * <p>A plan must never send a protected value in the clear, which {@code PlanChecker} confirms.
 * Planning uses one thread, and a finished plan is immutable and shared.
 */
@NullMarked
package dev.cipolla.plan;

import org.jspecify.annotations.NullMarked;
