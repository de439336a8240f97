/**
 * The driver's errors.
 *
 * <p>None of them ever holds a protected value. Each of the driver's own names its cause and a
 * remedy.
 */
@NullMarked
package dev.cipolla.error;

import org.jspecify.annotations.NullMarked;
