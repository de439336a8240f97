/**
 * The key hierarchy: master keys, which only wrap, and the data keys under them.
 *
 * <p>No key is ever stored unwrapped, or shown in a message. Keyrings are immutable, and shared
 * between threads.
 */
@NullMarked
package dev.cipolla.keys;

import org.jspecify.annotations.NullMarked;
