/**
 * The encryption schemes, on bytes and numbers.
 *
 * <p>Nothing here knows SQL, and only published constructions belong here. Connections share the
 * ciphers, so they are safe for any thread.
 */
@NullMarked
package dev.cipolla.crypto;

import org.jspecify.annotations.NullMarked;
