/** Plans INSERT, REPLACE, UPDATE and DELETE. */
@NullMarked
package dev.cipolla.plan.write;

import org.jspecify.annotations.NullMarked;
