/** Tables as applications see them, and where their columns are stored. */
@NullMarked
package dev.cipolla.schema;

import org.jspecify.annotations.NullMarked;
