/**
 * The types, conversions and functions of MySQL and MariaDB.
 *
 * <p>All threads share a resolved function through its plan, so what one run remembers goes into
 * its context.
 */
@NullMarked
package dev.cipolla.databases.mysql.eval;

import org.jspecify.annotations.NullMarked;
