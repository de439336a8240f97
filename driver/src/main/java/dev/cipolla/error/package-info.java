/** The driver's errors. None of them ever holds a protected value. */
@NullMarked
package dev.cipolla.error;

import org.jspecify.annotations.NullMarked;
