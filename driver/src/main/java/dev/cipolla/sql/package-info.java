/** Reads SQL text into the driver's own tree. What has no node here is refused. */
@NullMarked
package dev.cipolla.sql;

import org.jspecify.annotations.NullMarked;
