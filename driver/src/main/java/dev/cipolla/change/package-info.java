/**
 * Changes what the server stores, in steps that survive a crash and live traffic.
 *
 * <p>Between any two steps the data must be readable, and every key and CHECK in force. A change
 * runs on one connection, which holds the catalog's lock. One thread drives it.
 */
@NullMarked
package dev.cipolla.change;

import org.jspecify.annotations.NullMarked;
