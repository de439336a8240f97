/** Oracle's types, conversions and functions. */
@NullMarked
package dev.cipolla.eval.oracle;

import org.jspecify.annotations.NullMarked;
