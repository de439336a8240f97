/** SQL types, values and collations. */
@NullMarked
package dev.cipolla.value;

import org.jspecify.annotations.NullMarked;
