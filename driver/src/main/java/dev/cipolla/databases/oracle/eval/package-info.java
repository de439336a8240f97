/** Oracle's types, conversions and functions. */
@NullMarked
package dev.cipolla.databases.oracle.eval;

import org.jspecify.annotations.NullMarked;
