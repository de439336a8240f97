/** Splits a bound query into SQL for the server and steps for the driver. */
@NullMarked
package dev.cipolla.plan.split;

import org.jspecify.annotations.NullMarked;
