/**
 * The stored forms of a protected column: how a value becomes each kind of cell, and comes back.
 *
 * <p>These bytes are stored, so they never change within a format. Ciphers are shared between
 * threads.
 */
@NullMarked
package dev.cipolla.onion;

import org.jspecify.annotations.NullMarked;
