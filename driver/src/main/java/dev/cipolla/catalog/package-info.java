/**
 * What a protected database says about itself: its logical schema, its policy and its wrapped keys.
 *
 * <p>Only what the owner has signed may make a column less protected. All connections of a process
 * share one catalog from any thread, and each version of it is immutable.
 */
@NullMarked
package dev.cipolla.catalog;

import org.jspecify.annotations.NullMarked;
