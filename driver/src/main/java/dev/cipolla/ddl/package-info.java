/**
 * Reads the application's DDL, applies the policy to it, and shows definitions in logical terms.
 *
 * <p>A protected column's default, CHECK or members must never reach the server. Each statement
 * runs on its connection's thread, and changes take the catalog's lock.
 */
@NullMarked
package dev.cipolla.ddl;

import org.jspecify.annotations.NullMarked;
