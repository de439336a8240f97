/** Runs stored procedures over protected tables in the driver, where their values are readable. */
@NullMarked
package dev.cipolla.routine;

import org.jspecify.annotations.NullMarked;
