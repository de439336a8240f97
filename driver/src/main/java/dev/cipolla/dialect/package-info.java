/** Every difference between databases. */
@NullMarked
package dev.cipolla.dialect;

import org.jspecify.annotations.NullMarked;
