/** The operators of H2 in its default mode. */
@NullMarked
package dev.cipolla.eval.h2;

import org.jspecify.annotations.NullMarked;
