/**
 * Statements after binding: typed terms over relations, with no names left to resolve.
 *
 * <p>They hold no SQL for the server, and belong to the one thread that plans the statement.
 */
@NullMarked
package dev.cipolla.plan.tree;

import org.jspecify.annotations.NullMarked;
