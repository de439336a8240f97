/**
 * The policy file: what the server may learn about each column.
 *
 * <p>Whatever is skipped here would be stored in the clear, so nothing is. Policies are immutable.
 * Any thread may use them.
 */
@NullMarked
package dev.cipolla.policy;

import org.jspecify.annotations.NullMarked;
