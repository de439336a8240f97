/** Statements after binding: typed terms over relations, with no names left to resolve. */
@NullMarked
package dev.cipolla.plan.tree;

import org.jspecify.annotations.NullMarked;
