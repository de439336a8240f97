/**
 * The driver's errors.
 *
 * <p>None of them ever holds a protected value. Each of the driver's own names its cause and a
 * remedy. Any thread may make one.
 */
@NullMarked
package dev.cipolla.error;

import org.jspecify.annotations.NullMarked;
