/** The encryption schemes, on bytes and numbers. Nothing here knows SQL. */
@NullMarked
package dev.cipolla.crypto;

import org.jspecify.annotations.NullMarked;
