/** The stored forms of a protected column. */
@NullMarked
package dev.cipolla.onion;

import org.jspecify.annotations.NullMarked;
