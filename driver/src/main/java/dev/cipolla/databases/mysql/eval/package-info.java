/** The types, conversions and functions of MySQL and MariaDB. */
@NullMarked
package dev.cipolla.databases.mysql.eval;

import org.jspecify.annotations.NullMarked;
