/** The types, conversions and functions of MySQL and MariaDB. */
@NullMarked
package dev.cipolla.eval.mysql;

import org.jspecify.annotations.NullMarked;
