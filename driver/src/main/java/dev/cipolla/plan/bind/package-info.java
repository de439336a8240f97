/** Resolves a statement's names and types. */
@NullMarked
package dev.cipolla.plan.bind;

import org.jspecify.annotations.NullMarked;
