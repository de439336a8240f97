/** The operators of H2 in its default mode. */
@NullMarked
package dev.cipolla.databases.h2.eval;

import org.jspecify.annotations.NullMarked;
