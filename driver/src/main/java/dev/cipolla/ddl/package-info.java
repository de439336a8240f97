/**
 * Reads the application's DDL, applies the policy to it, and shows definitions in logical terms.
 */
@NullMarked
package dev.cipolla.ddl;

import org.jspecify.annotations.NullMarked;
