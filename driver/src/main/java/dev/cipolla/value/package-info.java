/**
 * SQL types, values and collations.
 *
 * <p>Nothing here talks to a server. All of it is immutable, and shared between threads.
 */
@NullMarked
package dev.cipolla.value;

import org.jspecify.annotations.NullMarked;
