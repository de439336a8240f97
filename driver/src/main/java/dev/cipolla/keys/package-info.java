/** The key hierarchy: master keys, which only wrap, and the data keys under them. */
@NullMarked
package dev.cipolla.keys;

import org.jspecify.annotations.NullMarked;
