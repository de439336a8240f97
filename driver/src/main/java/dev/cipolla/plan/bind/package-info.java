/**
 * Resolves a statement's names and types.
 *
 * <p>It must report every term that meets protected data to {@code Secrets}. A binding belongs to
 * the one thread that plans the statement.
 */
@NullMarked
package dev.cipolla.plan.bind;

import org.jspecify.annotations.NullMarked;
