/** Binds statements to the schema and splits their work between server and driver. */
@NullMarked
package dev.cipolla.plan;

import org.jspecify.annotations.NullMarked;
