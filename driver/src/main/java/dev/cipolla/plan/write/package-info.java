/**
 * Plans INSERT, REPLACE, UPDATE and DELETE.
 *
 * <p>It must never store a protected value in a plain column. One thread plans a write, and all may
 * run the plan.
 */
@NullMarked
package dev.cipolla.plan.write;

import org.jspecify.annotations.NullMarked;
